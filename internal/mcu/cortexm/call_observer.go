package cortexm

// CallHandler receives the first two arguments and the result of a call. PC is then its return address.
type CallHandler func(arguments [2]uint32, result uint32)

// callObserver reports the completed calls of selected functions. It takes no cycles.
type callObserver struct {
	handlers     map[uint32]CallHandler // by entry address
	returnSites  map[uint32]bool
	pendingCalls map[callFrame]pendingCall
}

// callFrame identifies a call among those of every task and handler.
type callFrame struct{ returnAddress, sp uint32 }

type pendingCall struct {
	arguments [2]uint32
	handler   CallHandler
}

// ObserveCalls calls handler whenever the function at entryAddress returns.
func (c *Core) ObserveCalls(entryAddress uint32, handler CallHandler) {
	if c.calls.handlers == nil {
		c.calls = callObserver{map[uint32]CallHandler{}, map[uint32]bool{}, map[callFrame]pendingCall{}}
	}
	c.calls.handlers[entryAddress] = handler
	c.invalidateCode()
}

func (o *callObserver) isObserved(address uint32) bool {
	return o.handlers[address] != nil || o.returnSites[address]
}

// updateCalls performs opObserveCall, at a function's entry or at a recorded return address.
func (c *Core) updateCalls() {
	o := &c.calls
	frame := callFrame{c.lastAddress, c.SP()}
	if call, isPending := o.pendingCalls[frame]; isPending {
		delete(o.pendingCalls, frame)
		call.handler(call.arguments, c.registers[0])
	}
	handler := o.handlers[c.lastAddress]
	if handler == nil {
		return
	}
	frame.returnAddress = c.LR() &^ 1
	o.pendingCalls[frame] = pendingCall{[2]uint32(c.registers[:2]), handler}
	if !o.returnSites[frame.returnAddress] {
		o.returnSites[frame.returnAddress] = true
		c.invalidateCode()
	}
}
