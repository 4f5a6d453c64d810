package stm32

import (
	"slices"
	"strings"

	"oledsnake/internal/mcu/cortexm"
)

// Direct memory access. This file moves the data, and dma_controller.go has each family's registers.
// A peripheral's request is served at once, and takes no cycles from the core.
// Not emulated: priorities, the FIFO's level and its errors, and peripheral flow control.
const (
	dmaStreamCount = 8 // in each controller; the F1 family calls them channels
	// A burst is the transfers that are made at one instant. More work continues after dmaBurstCycles.
	dmaBurstLength = 4
	dmaBurstCycles = 5 * dmaBurstLength
)

// The indexes of the requests of an I2C, SPI or USART device.
const requestTX, requestRX = 0, 1

// The flags of a stream, independent of the family.
const (
	dmaComplete = 1 << iota
	dmaHalfComplete
	dmaError
)

// dmaRequest is a peripheral's request line.
type dmaRequest struct {
	routes   []dmaRoute
	isActive bool
}

// dmaRoute is a stream that can serve a request, and the channel that the stream must select.
type dmaRoute struct{ streamIndex, channel uint32 }

// parseRequests returns count requests, with the routes of deviceSpec.dma.
func parseRequests(text string, count int) []dmaRequest {
	requests := make([]dmaRequest, count)
	for i, list := range strings.Split(text, ",") {
		for word := range strings.FieldsSeq(list) {
			numbers := strings.Split(word, "/")
			route := dmaRoute{streamIndex: (parseNumber(numbers[0])-1)*dmaStreamCount + parseNumber(numbers[1])}
			if len(numbers) == 2 {
				route.streamIndex-- // the F1 family counts from 1
			} else {
				route.channel = parseNumber(numbers[2])
			}
			requests[i].routes = append(requests[i].routes, route)
		}
	}
	return requests
}

// dmaPort is one side of a transfer.
type dmaPort struct {
	address, size uint32
	increments    bool
}

// dmaTransfer is the configuration and progress of an enabled stream.
type dmaTransfer struct {
	source, destination dmaPort
	channel             uint32
	totalCount          uint32
	isCircular          bool
	isMemoryToMemory    bool
}

type dmaStream struct {
	controller *dmaController
	line       interruptLine
	dmaStreamState
}

type dmaStreamState struct {
	control, remainingCount, peripheralAddress, fifoControl uint32
	memoryAddresses                                         [2]uint32
	flags                                                   uint32
	isRunning                                               bool
	transfer                                                dmaTransfer
}

// dmaEngine serves the requests of both controllers.
type dmaEngine struct {
	chip           *Chip
	streams        [2 * dmaStreamCount]dmaStream
	activeRequests []*dmaRequest
	// copyingStreams has a bit for each stream that may have a memory-to-memory transfer.
	copyingStreams uint32
	isServing      bool
	event          event
}

func (c *Chip) setRequest(request *dmaRequest, isActive bool) {
	if isActive != request.isActive {
		c.dma.toggleRequest(request)
	}
}

func (e *dmaEngine) toggleRequest(request *dmaRequest) {
	request.isActive = !request.isActive
	if request.isActive {
		e.activeRequests = append(e.activeRequests, request)
		e.serveRequests()
	} else {
		index := slices.Index(e.activeRequests, request)
		e.activeRequests = slices.Delete(e.activeRequests, index, index+1)
	}
}

// pulseRequest serves a request that the transfer itself does not clear, such as a timer's.
func (e *dmaEngine) pulseRequest(request *dmaRequest) {
	if stream := e.findStream(request); stream != nil && !e.isServing {
		e.isServing = true
		e.transferItem(stream)
		e.isServing = false
		e.serveRequests()
	}
}

func (e *dmaEngine) findStream(request *dmaRequest) *dmaStream {
	for _, route := range request.routes {
		if s := &e.streams[route.streamIndex]; s.isRunning && s.transfer.channel == route.channel && !s.transfer.isMemoryToMemory {
			return s
		}
	}
	return nil
}

func (e *dmaEngine) isLastTransfer(request *dmaRequest) bool {
	stream := e.findStream(request)
	return stream != nil && stream.remainingCount == 1
}

func (e *dmaEngine) handleEvent() { e.serveRequests() }

// serveRequests makes a burst of transfers. A transfer may raise further requests.
func (e *dmaEngine) serveRequests() {
	if e.isServing {
		return
	}
	e.isServing = true
	stream := e.findReadyStream()
	for count := 0; stream != nil && count < dmaBurstLength; count++ {
		e.transferItem(stream)
		stream = e.findReadyStream()
	}
	e.isServing = false
	if stream != nil && !e.event.isScheduled {
		e.chip.scheduleAfter(&e.event, dmaBurstCycles)
	}
}

func (e *dmaEngine) findReadyStream() *dmaStream {
	for _, request := range e.activeRequests {
		if stream := e.findStream(request); stream != nil {
			return stream
		}
	}
	for i := 0; e.copyingStreams>>i != 0; i++ {
		if s := &e.streams[i]; s.isRunning && s.transfer.isMemoryToMemory {
			return s
		}
		e.copyingStreams &^= 1 << i
	}
	return nil
}

func (e *dmaEngine) transferItem(s *dmaStream) {
	t := &s.transfer
	index := t.totalCount - s.remainingCount
	value, ok := e.readItem(t.source.findAddress(index), t.source.size)
	if !ok || !e.writeItem(t.destination.findAddress(index), t.destination.size, value) {
		e.chip.warn("a transfer of %s fails, because an address is not in flash, SRAM or a peripheral", s.controller.name,
			"check the stream's addresses and count; DMA cannot reach the CCM RAM")
		s.controller.endTransfer(s, dmaError)
		return
	}
	if !s.isRunning { // the transfer wrote to the stream's own registers
		return
	}
	s.remainingCount--
	switch s.remainingCount {
	case 0:
		s.controller.endTransfer(s, dmaComplete|selectIf(t.totalCount == 1, dmaHalfComplete))
	case t.totalCount / 2:
		s.flags |= dmaHalfComplete
		s.controller.updateLine(s)
	}
}

// findAddress returns the address of the item at index. The controller ignores misaligned bits.
func (p *dmaPort) findAddress(index uint32) uint32 {
	return p.address&^(p.size-1) + selectIf(p.increments, index*p.size)
}

func (e *dmaEngine) readItem(address, size uint32) (value uint32, ok bool) {
	if d := e.chip.findDevice(address); d != nil {
		value, _ = e.chip.readDevice(d, address, size)
		return value, true
	}
	return e.chip.core.Read(address, size)
}

func (e *dmaEngine) writeItem(address, size, value uint32) bool {
	if d := e.chip.findDevice(address); d != nil {
		e.chip.writeDevice(d, address, size, value&cortexm.MakeMask(8*size))
		return true
	}
	return e.chip.core.Write(address, size, value)
}
