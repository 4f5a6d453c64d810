package tui

// readTypeAhead returns nil, because tcell flushes the console's input queue at startup.
func readTypeAhead() []byte { return nil }
