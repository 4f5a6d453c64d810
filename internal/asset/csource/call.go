package csource

import "strings"

// findCalls indexes each call by the arrays and tables in its arguments.
func (p *parser) findCalls() {
	knownNames := map[string]bool{}
	for _, a := range p.Arrays {
		knownNames[a.Name] = true
	}
	for _, t := range p.Tables {
		knownNames[t.Name] = true
	}
	p.findVariables()
	for i := 1; i < len(p.code); i++ {
		if !p.code[i].isOneOf("(") || p.code[i-1].kind != identifierToken {
			continue
		}
		p.recordCall(p.parseCall(i), knownNames)
	}
}

// findVariables records the names that may refer to any array: pointers, fields, and Python variables and parameters.
func (p *parser) findVariables() {
	definitionLine := 0 // line of the most recent "def"
	for i := 1; i+1 < len(p.code); i++ {
		before, t, after := p.code[i-1], p.code[i], p.code[i+1]
		if before.text == "def" {
			definitionLine = t.line
		}
		if t.kind == identifierToken && (before.isOneOf("*.>") || before.text == "for" || after.isOneOf("=") || t.line == definitionLine) {
			p.variables[t.text] = true
		}
	}
}

func (p *parser) recordCall(call Call, knownNames map[string]bool) {
	const (
		maxCallCount     = 16 // per array, which bounds the cost of inference
		minArgumentCount = 4
	)
	isUnrelated := true
	for _, argument := range call.Arguments {
		for _, name := range argument.Names {
			if !knownNames[name] {
				continue
			}
			isUnrelated = false
			if len(p.calls[name]) < maxCallCount {
				p.calls[name] = append(p.calls[name], call)
			}
		}
	}
	if isUnrelated && len(call.Arguments) >= minArgumentCount {
		p.OtherCalls = append(p.OtherCalls, call)
	}
}

// parseCall parses the call whose opening parenthesis is p.code[openIndex].
func (p *parser) parseCall(openIndex int) Call {
	const maxCallLength = 100
	function := p.code[openIndex-1]
	name := strings.ReplaceAll(strings.ToLower(function.text), "_", "")
	call := Call{Function: name, Line: function.line, Receiver: p.findReceiver(openIndex - 1)}
	depth := 0
	start := openIndex + 1
	for i := start; i < min(len(p.code), openIndex+maxCallLength); i++ {
		switch t := p.code[i]; {
		case depth == 0 && t.isOneOf(",)"):
			call.Arguments = append(call.Arguments, p.parseArgument(p.code[start:i]))
			start = i + 1
			if t.isOneOf(")") {
				return call
			}
		case t.isOneOf(openingBrackets):
			depth++
		case t.isOneOf(closingBrackets):
			depth--
		}
	}
	return Call{}
}

// findReceiver returns the name before ".", "->" or "::" that precedes p.code[functionIndex], or "".
func (p *parser) findReceiver(functionIndex int) string {
	i := functionIndex - 1
	for i >= 0 && functionIndex-i <= len("->") && p.code[i].isOneOf(".->:") {
		i--
	}
	if i < 0 || i == functionIndex-1 {
		return ""
	}
	return strings.ToLower(p.code[i].text)
}

func (p *parser) parseArgument(tokens []token) Argument {
	var a Argument
	for _, t := range tokens {
		if t.kind == identifierToken {
			a.Names = append(a.Names, t.text)
			a.IsVariable = a.IsVariable || p.variables[t.text]
		}
	}
	a.Value, a.IsConstant = p.evaluateConstant(tokens)
	return a
}
