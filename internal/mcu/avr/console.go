package avr

import "oledsnake/internal/mcu"

// console is the serial port that a board connects to the host.
type console struct {
	mcu.Console
	// receiver consumes the input: it is the first USART, or USB once the program attaches it.
	receiver interface{ notifyInput() }
}

// SendSerial queues data for the console. The bytes stay queued until the program enables the receiver.
func (c *Chip) SendSerial(data []byte) {
	c.console.QueueInput(data)
	c.console.receiver.notifyInput()
}
