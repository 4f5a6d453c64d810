package expr

// Program recomputes integer formulas for other values of the integer inputs. Any other dynamic operand, such as a
// decimal or a text's width, keeps its current value, so the results are estimates.
type Program struct {
	// Inputs lists the integer inputs that the formulas read.
	Inputs []ProgramInput
	// Registers has the value of each input, constant and operation.
	Registers []float64

	operations []operation
	registers  map[*Formula]int
	inputs     map[string]int
}

// ProgramInput is an input and the index of its register.
type ProgramInput struct {
	Name     string
	Register int
}

type operation struct {
	*Formula
	args   [3]int // registers
	result int
}

// NewProgram returns an empty program.
func NewProgram() *Program { return &Program{registers: map[*Formula]int{}, inputs: map[string]int{}} }

// Add adds n to the program and returns the index of its register.
func (p *Program) Add(n Number) int {
	f := n.Formula
	if register, ok := p.registers[f]; ok {
		return register
	}
	switch {
	case f == nil || n.Type != Integer:
		return p.addRegister(n)
	case f.Op == ReadInput:
		if _, ok := p.inputs[f.Input]; !ok {
			p.inputs[f.Input] = p.addRegister(n)
			p.Inputs = append(p.Inputs, ProgramInput{f.Input, p.inputs[f.Input]})
		}
		return p.inputs[f.Input]
	case f.Op > Or && f.Op != Clamp && f.Op != Select && f.Op != ReadItem:
		return p.addRegister(n)
	}
	o := operation{Formula: f}
	for i, arg := range f.Args {
		o.args[i] = p.Add(arg)
	}
	o.result = p.addRegister(n)
	p.operations = append(p.operations, o)
	p.registers[f] = o.result
	return o.result
}

func (p *Program) addRegister(n Number) int {
	p.Registers = append(p.Registers, n.Value)
	return len(p.Registers) - 1
}

// Run recomputes the register of each operation.
func (p *Program) Run() {
	for _, o := range p.operations {
		p.Registers[o.result] = o.compute(p.Registers[o.args[0]], p.Registers[o.args[1]], p.Registers[o.args[2]])
	}
}

func (o operation) compute(x, y, z float64) float64 {
	switch {
	case o.Op == Negate || o.Op == Absolute:
		return float64(WrapInt32(applyUnaryOp(o.Op, Number{Value: x}).Value))
	case o.Op == Clamp:
		return min(max(x, y), z)
	case o.Op == Select && x != 0:
		return y
	case o.Op == Select:
		return z
	case o.Op == ReadItem:
		return o.ItemList.numbers[int(x)].Value
	case o.Op < Less:
		return float64(applyInt32(o.Op, int32(int64(x)), int32(int64(y))))
	case evaluatePredicate(o.Op, x, y):
		return 1
	}
	return 0
}
