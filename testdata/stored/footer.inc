line 0 63 127 63
