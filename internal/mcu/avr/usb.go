package avr

// The registers of the ATmega32U4's PLL and USB device controller.
const (
	regPLLCSR  = 0x49
	regUSBSTA  = 0xD9
	regUDCON   = 0xE0
	regUDINT   = 0xE1
	regUDIEN   = 0xE2
	regUEINTX  = 0xE8
	regUENUM   = 0xE9
	regUECFG0X = 0xEC
	regUESTA0X = 0xEE
	regUEIENX  = 0xF0
	regUEDATX  = 0xF1
	regUEBCLX  = 0xF2
	regUEINT   = 0xF4

	pllLocked     = 1 << 0 // PLLCSR: PLOCK
	pllEnabled    = 1 << 1 // PLLCSR: PLLE
	usbPowered    = 1 << 0 // USBSTA: VBUS
	usbDetached   = 1 << 0 // UDCON: DETACH
	usbEndOfReset = 1 << 3 // UDINT: EORSTI

	endpointCanSend    = 1 << 0 // UEINTX: TXINI
	endpointHasData    = 1 << 2 // UEINTX: RXOUTI
	endpointHasSetup   = 1 << 3 // UEINTX: RXSTPI
	endpointAccessible = 1 << 5 // UEINTX: RWAL
	endpointOwned      = 1 << 7 // UEINTX: FIFOCON
	endpointConfigured = 1 << 7 // UESTA0X: CFGOK

	endpointTypeMask = 0xC1 // UECFG0X: EPTYPE1:0 and EPDIR
	bulkOut          = 0x80
	bulkIn           = 0x81

	controlEndpoint = 0
	packetSize      = 64
)

// When the host opens the port, older Arduino cores overwrite the two RAM bytes of the bootloader key. Arduboy games
// keep variables there, since a real Arduboy's port stays closed. The emulator restores the bytes when the handler
// acknowledges the request.
const (
	bootKeyAddress   = 0x800
	maxRequestCycles = 1000
)

// hostRequests are the setup packets that open a serial port: SET_CONFIGURATION 1, then SET_CONTROL_LINE_STATE with
// DTR and RTS, which ends `while (!Serial)`.
var hostRequests = [...][8]byte{
	{0x00, 0x09, 0x01},
	{0x21, 0x22, 0x03},
}

type endpoint struct {
	config        byte // UECFG0X
	interruptMask byte // UEIENX
}

// usb is the subset of the USB controller and of a host that a CDC serial port needs. The host consumes each byte
// immediately, so an IN endpoint is never full, and the port is open before a sketch can print.
type usb struct {
	*Chip
	generalVector  int
	endpointVector int
	endpoints      [8]endpoint

	wasBusReset      bool
	sentRequestCount int
	isSetupPending   bool
	setup            []byte // the unread bytes of the current request

	bootKey         [2]byte // saved when the last request was acknowledged
	requestDeadline uint64
}

func (c *Chip) attachUSB() {
	u := &usb{Chip: c, generalVector: c.model.findVector("USB_GEN"), endpointVector: c.model.findVector("USB_COM")}
	c.data[regUSBSTA] = usbPowered
	c.data[regUDCON] = usbDetached
	c.data[regUESTA0X] = endpointConfigured
	c.setReadOnly(regUSBSTA)
	c.setReadOnly(regUESTA0X)
	c.afterWrite(regPLLCSR, func() { c.setBits(regPLLCSR, pllLocked, c.isSet(regPLLCSR, pllEnabled)) })
	c.afterWrite(regUDCON, u.attachOrDetach)
	c.afterWrite(regUDIEN, u.updateInterrupts)
	c.onWrite(regUDINT, func(keepMask byte) {
		c.data[regUDINT] &= keepMask
		u.sendRequest()
	})

	c.onRead(regUECFG0X, func() byte { return u.endpoints[u.getSelectedEndpoint()].config })
	c.onWrite(regUECFG0X, func(value byte) { u.endpoints[u.getSelectedEndpoint()].config = value })
	c.onRead(regUEIENX, func() byte { return u.endpoints[u.getSelectedEndpoint()].interruptMask })
	c.onWrite(regUEIENX, func(value byte) {
		u.endpoints[u.getSelectedEndpoint()].interruptMask = value
		u.updateInterrupts()
	})
	c.onRead(regUEINTX, func() byte { return u.getEndpointFlags(u.getSelectedEndpoint()) })
	c.onWrite(regUEINTX, u.writeEndpointFlags)
	c.onRead(regUEINT, u.getInterruptingEndpoints)
	c.onRead(regUEBCLX, func() byte { return byte(u.countPendingBytes(u.getSelectedEndpoint())) })
	c.onRead(regUEDATX, u.receive)
	c.onWrite(regUEDATX, u.send)
}

func (u *usb) getSelectedEndpoint() int { return int(u.data[regUENUM]) % len(u.endpoints) }

func (u *usb) getEndpointType(number int) byte { return u.endpoints[number].config & endpointTypeMask }

func (u *usb) attachOrDetach() {
	switch {
	case u.isSet(regUDCON, usbDetached):
		u.wasBusReset = false
		u.sentRequestCount = 0
	case !u.wasBusReset:
		u.console.receiver = u
		u.wasBusReset = true
		u.data[regUDINT] |= usbEndOfReset
		u.updateInterrupts()
	}
}

// sendRequest sends the host's next request once the program has acknowledged the bus reset and the previous request.
func (u *usb) sendRequest() {
	isReady := u.wasBusReset && !u.isSet(regUDINT, usbEndOfReset) && !u.isSetupPending
	if isReady && u.sentRequestCount < len(hostRequests) {
		u.setup = hostRequests[u.sentRequestCount][:]
		u.isSetupPending = true
		u.sentRequestCount++
	}
	u.updateInterrupts()
}

// countPendingBytes returns the number of unread bytes in an endpoint.
func (u *usb) countPendingBytes(number int) int {
	switch {
	case number == controlEndpoint:
		return len(u.setup)
	case u.getEndpointType(number) == bulkOut:
		return min(u.console.CountInput(), packetSize)
	default:
		return 0
	}
}

func (u *usb) getEndpointFlags(number int) byte {
	switch {
	case number == controlEndpoint:
		return endpointCanSend | selectBits(u.isSetupPending, endpointHasSetup)
	case u.getEndpointType(number) == bulkOut:
		return selectBits(u.countPendingBytes(number) > 0, endpointHasData|endpointAccessible|endpointOwned)
	default:
		return endpointCanSend | endpointAccessible | endpointOwned
	}
}

// writeEndpointFlags handles a write to UEINTX, in which a 0 bit clears a flag.
func (u *usb) writeEndpointFlags(keepMask byte) {
	switch {
	case u.getSelectedEndpoint() != controlEndpoint:
	case u.isSetupPending && keepMask&endpointHasSetup == 0:
		u.isSetupPending = false
		u.bootKey = [2]byte(u.data[bootKeyAddress:])
		u.requestDeadline = u.now + maxRequestCycles
		u.sendRequest()
	case u.now < u.requestDeadline && u.sreg&flagI == 0:
		copy(u.data[bootKeyAddress:], u.bootKey[:])
	}
}

func (u *usb) receive() (value byte) {
	switch {
	case u.countPendingBytes(u.getSelectedEndpoint()) == 0:
	case u.getSelectedEndpoint() == controlEndpoint:
		value = u.setup[0]
		u.setup = u.setup[1:]
	default:
		value = u.console.ConsumeByte()
		u.updateInterrupts()
	}
	return value
}

func (u *usb) send(value byte) {
	switch {
	case u.getSelectedEndpoint() == controlEndpoint:
	case u.getEndpointType(u.getSelectedEndpoint()) == bulkIn:
		u.console.SendByte(u.circuit, value)
	default:
		u.warnUnmodelled("a USB class other than serial")
	}
}

// getInterruptingEndpoints returns UEINT: a bit for each endpoint with received data and an enabled interrupt.
func (u *usb) getInterruptingEndpoints() (bits byte) {
	for number, e := range u.endpoints {
		bits |= selectBits(u.getEndpointFlags(number)&e.interruptMask&(endpointHasSetup|endpointHasData) != 0, 1<<number)
	}
	return bits
}

func (u *usb) notifyInput() { u.updateInterrupts() }

func (u *usb) updateInterrupts() {
	u.setRequest(u.generalVector, u.isSet(regUDINT, u.data[regUDIEN]))
	u.setRequest(u.endpointVector, u.getInterruptingEndpoints() != 0)
}
