package tui

import (
	"bytes"
	"fmt"
	"strconv"
)

// The format is in chapter 14 of the VT330/VT340 Programmer Reference Manual, volume 2.
// charmbracelet/x/ansi has an encoder, but it quantises each frame, which takes 15 ms.
const (
	// bandHeight is the number of pixel rows in a band. A sixel is one column of a band, with its top pixel in bit 0.
	bandHeight = 6
	// emptySixel encodes a sixel with no pixels set. The pixel bits are added to it.
	emptySixel = '?'
)

// encodeSixel writes r to out.
func encodeSixel(out *bytes.Buffer, r *raster) {
	// P1=9 and the raster attributes "1;1 both select square pixels. P2=1 leaves unpainted pixels unchanged, such as
	// the remainder of the last band.
	fmt.Fprintf(out, "\x1bP9;1q\"1;1;%d;%d", r.size.X, r.size.Y)
	for index, colour := range r.palette {
		red, green, blue, _ := colour.RGBA()
		fmt.Fprintf(out, "#%d;2;%d;%d;%d", toRegister(index), toPercent(red), toPercent(green), toPercent(blue))
	}

	columnCount := len(r.columnWidths)
	sixels := make([]byte, imageColourCount*columnCount) // one band: columnCount sixels for each colour
	for top := 0; top < r.size.Y; top += bandHeight {
		if top > 0 {
			out.WriteByte('-') // graphics newline; one after the last band could scroll the screen
		}
		clear(sixels)
		for row := range min(bandHeight, r.size.Y-top) {
			bit := byte(1) << row
			for x, index := range r.getRow(top + row) {
				sixels[int(index)*columnCount+x] |= bit
			}
		}
		for index := range r.palette {
			writeBand(out, toRegister(index), sixels[index*columnCount:][:columnCount], r.columnWidths)
		}
	}
	out.WriteString("\x1b\\")
}

// toRegister maps a palette index to a colour register. It skips register 0, which is the screen's background on
// terminals with shared registers.
func toRegister(index int) int { return index + 1 }

func toPercent(value uint32) uint32 { return (value*100 + 0x7fff) / 0xffff }

// writeBand writes one band's sixels in the colour of register, followed by a graphics carriage return. Sixel i is
// repeated columnWidths[i] times.
func writeBand(out *bytes.Buffer, register int, sixels []byte, columnWidths []int) {
	const minRunLength = 4 // run-length encoding saves no bytes on shorter runs
	sixels = bytes.TrimRight(sixels, "\x00")
	if len(sixels) == 0 {
		return
	}
	text := out.AvailableBuffer()
	text = strconv.AppendInt(append(text, '#'), int64(register), 10)
	runLength := 0
	for i, sixel := range sixels {
		runLength += columnWidths[i]
		if i+1 < len(sixels) && sixels[i+1] == sixel {
			continue
		}
		if runLength >= minRunLength {
			text = strconv.AppendInt(append(text, '!'), int64(runLength), 10)
			runLength = 1
		}
		for ; runLength > 0; runLength-- {
			text = append(text, emptySixel+sixel)
		}
	}
	out.Write(append(text, '$'))
}
