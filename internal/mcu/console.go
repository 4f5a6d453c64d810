package mcu

// Console is an emulated chip's end of the serial connection to the host.
type Console struct {
	input  []byte
	output [1]byte // the argument of WriteSerial, kept here to avoid an allocation
}

// QueueInput appends data to the bytes that the chip has yet to receive.
func (c *Console) QueueInput(data []byte) { c.input = append(c.input, data...) }

// CountInput returns the number of queued bytes.
func (c *Console) CountInput() int { return len(c.input) }

// ConsumeByte removes and returns the first queued byte, of which there must be one.
func (c *Console) ConsumeByte() byte {
	value := c.input[0]
	c.input = c.input[1:]
	return value
}

// SendByte passes one byte of output to circuit.
func (c *Console) SendByte(circuit Circuit, value byte) {
	c.output[0] = value
	circuit.WriteSerial(c.output[:])
}
