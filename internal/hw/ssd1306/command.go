package ssd1306

// command is a range of opcodes, with the number of argument bytes that follow.
type command struct {
	first, last byte
	argCount    int
	run         func(c *controller, op byte, args []byte)
}

// commandTable has a chip's command for each opcode.
type commandTable [256]*command

// unknownCommand handles an unsupported opcode.
var unknownCommand = command{run: (*controller).ignore}

func newCommandTable(spec *chipSpec) *commandTable {
	table := new(commandTable)
	for op := range table {
		table[op] = &unknownCommand
	}
	for _, set := range spec.commands {
		for i, command := range set {
			for op := int(command.first); op <= int(command.last); op++ {
				table[op] = &set[i]
			}
		}
	}
	return table
}

// commonCommands are supported by every controller.
var commonCommands = []command{
	// The datasheet restricts the first three to page mode, but u8g2 uses them in every mode.
	{opColumnLow, opColumnLow + 15, 0, (*controller).setColumnLow},
	{opColumnHigh, opColumnHigh + 15, 0, (*controller).setColumnHigh},
	{opPage, opPage + 7, 0, (*controller).setPage},
	{opStartLine, opStartLine + 63, 0, (*controller).setStartLine},
	{opContrast, opContrast, 1, (*controller).setContrast},
	{opSegmentsNormal, opSegmentsRemapped, 0, (*controller).setRemap},
	{opShowRAM, opLightAll, 0, (*controller).setAllLit},
	{opNormal, opInverse, 0, (*controller).setInverse},
	{opMultiplex, opMultiplex, 1, (*controller).setMultiplex},
	{opDisplayOff, opDisplayOn, 0, (*controller).setDisplay},
	{opScanDirection, opScanDirection + 15, 0, (*controller).setScanDirection},
	{opDisplayOffset, opDisplayOffset, 1, (*controller).setOffset},
	{opClock, opClock, 1, (*controller).setClock},
	{opPrecharge, opPrecharge, 1, (*controller).setPrecharge},
	{opCOMPins, opCOMPins, 1, (*controller).setCOMPins},
	{opVCOMHLevel, opVCOMHLevel, 1, (*controller).ignore},
}

// solomonCommands are supported by the SSD1306 and SSD1309, and not by the SH1106.
var solomonCommands = []command{
	{opAddressingMode, opAddressingMode, 1, (*controller).setMode},
	{opColumnWindow, opColumnWindow, 2, (*controller).setColumnWindow},
	{opPageWindow, opPageWindow, 2, (*controller).setPageWindow},
	{opStopScroll, opStartScroll, 0, (*controller).switchScroll},
	{opScrollArea, opScrollArea, 2, (*controller).setScrollArea},
	{opFade, opFade, 1, (*controller).ignore},
	{opZoom, opZoom, 1, (*controller).ignore},
}

// decodeByte decodes a byte that was sent with D/C low, and returns the command that it completes, if any. A partial
// command persists across transactions, which many drivers require.
func (c *controller) decodeByte(b byte) (op byte, args []byte, complete bool) {
	c.pending[c.pendingCount] = b
	c.pendingCount++
	op = c.pending[0]
	if c.pendingCount <= c.commands[op].argCount {
		return 0, nil, false
	}
	args = c.pending[1:c.pendingCount]
	c.pendingCount = 0
	return op, args, !c.locked || op == opLock
}

func (c *controller) execute(op byte, args []byte) { c.commands[op].run(c, op, args) }

// ignore handles commands that do not affect the frame.
func (c *controller) ignore(byte, []byte) {}

func (c *controller) setColumnLow(op byte, _ []byte) { c.column = c.column&0xf0 | int(op) }

func (c *controller) setColumnHigh(op byte, _ []byte) {
	c.column = int(op<<4&c.spec.columnMask) | c.column&0x0f
}

func (c *controller) setPage(op byte, _ []byte)          { c.page = int(op - opPage) }
func (c *controller) setStartLine(op byte, _ []byte)     { c.startLine = int(op - opStartLine) }
func (c *controller) setRemap(op byte, _ []byte)         { c.remap = op == opSegmentsRemapped }
func (c *controller) setAllLit(op byte, _ []byte)        { c.allLit = op == opLightAll }
func (c *controller) setInverse(op byte, _ []byte)       { c.inverse = op == opInverse }
func (c *controller) setDisplay(op byte, _ []byte)       { c.on = op == opDisplayOn }
func (c *controller) setScanDirection(op byte, _ []byte) { c.scanDown = op&0x08 != 0 }

func (c *controller) setContrast(_ byte, args []byte)  { c.contrast = args[0] }
func (c *controller) setOffset(_ byte, args []byte)    { c.offset = int(args[0] & rowMask) }
func (c *controller) setClock(_ byte, args []byte)     { c.divider = int(args[0]&0x0f) + 1 }
func (c *controller) setPrecharge(_ byte, args []byte) { c.precharge = int(args[0]&0x0f + args[0]>>4) }
func (c *controller) setPump(_ byte, args []byte)      { c.pumpOn = args[0]&0x04 != 0 }
func (c *controller) setLock(_ byte, args []byte)      { c.locked = args[0]&0x04 != 0 }

func (c *controller) setMode(_ byte, args []byte) {
	if mode := addressingMode(args[0] & 0x03); mode != invalidMode {
		c.mode = mode
	}
}

func (c *controller) setColumnWindow(_ byte, args []byte) {
	c.columns = addressRange{first: int(args[0] & columnMask), last: int(args[1] & columnMask)}
	c.column = c.columns.first
}

func (c *controller) setPageWindow(_ byte, args []byte) {
	c.pages = addressRange{first: int(args[0] & pageMask), last: int(args[1] & pageMask)}
	c.page = c.pages.first
}

func (c *controller) setMultiplex(_ byte, args []byte) {
	if rows := int(args[0]&rowMask) + 1; rows >= c.spec.minRowCount {
		c.rowCount = rows
	}
}

func (c *controller) setCOMPins(_ byte, args []byte) {
	c.alternatePins = args[0]&0x10 != 0
	c.swapBanks = args[0]&0x20 != 0 && c.spec.hasBankSwap
}

// setConverter ignores arguments other than 8a and 8b, such as the SSD1306's 30.
func (c *controller) setConverter(_ byte, args []byte) {
	const off, on = 0x8a, 0x8b
	if args[0] == off || args[0] == on {
		c.pumpOn = args[0] == on
	}
}

func (c *controller) beginModify(byte, []byte) {
	c.savedColumn = c.column
	c.modifying = true
}

func (c *controller) endModify(byte, []byte) {
	if c.modifying {
		c.column = c.savedColumn
	}
	c.modifying = false
}
