package csource

// readDesignator consumes the rest of a glyph's designator, such as ['A'] = or [0x41] =, and records it as a key.
// A range, as in [0 ... 31] =, has the key 0. It reports false, and consumes nothing, for any other tokens.
func (p *parser) readDesignator(l *list) bool {
	lookahead := p.scanner
	key := lookahead.next()
	code, isInteger := p.evaluateConstant([]token{key})
	if lookahead.peek().isOneOf(".") {
		for range len("...") + 1 {
			lookahead.next()
		}
		key = token{kind: numberToken, text: "0"}
	} else if key.kind != stringToken && (key.kind != numberToken || !isInteger || code < ' ') {
		return false
	}
	if !lookahead.next().isOneOf("]") || !lookahead.next().isOneOf("=") || !lookahead.peek().isOneOf("{") || p.addKey(l, key) != nil {
		return false
	}
	p.scanner = lookahead
	return true
}
