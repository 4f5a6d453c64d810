package trace

import (
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/script"
)

// Some traces have one or more lines for every byte. The fast paths here decode consecutive
// lines of that kind. Each stops at the first line in another format, which Decode handles.

// decodeFastPath consumes the lines after the last decoded one, if a fast path applies.
func (d *Decoder) decodeFastPath(scanner *script.Scanner) {
	const maxByteCount = 3 // an address, a control byte and one data byte
	switch {
	case d.sigrok.hasBufferedBytes():
		d.decodeAnnotationLines(scanner)
	case len(d.bytes) <= maxByteCount:
		d.decodeSPIByteLines(scanner)
		d.decodeI2CByteLines(scanner)
	}
}

// A slice of up to 16 bytes that is compared with a constant compiles to word comparisons, unless the
// constant is passed to a function. So each prefix below is written in place.

// decodeSPIByteLines consumes data lines that have one byte.
func (d *Decoder) decodeSPIByteLines(scanner *script.Scanner) {
	const prefix = "data "
	const lineLength = len(prefix) + byteLineLength
	values := d.bytes[:0]
	for text := scanner.Peek(); len(text) >= lineLength; text = text[lineLength:] {
		if string(text[:len(prefix)]) != prefix || !isByteLine(text[len(prefix):]) {
			break
		}
		values = append(values, parseHexPair(text[len(prefix):]))
	}
	d.bytes = values
	d.writeCount += len(values)
	d.Panel().DataBytewise(ssd1306.Origin(scanner.Line+1), values)
	scanner.Skip(len(values)*lineLength, len(values))
}

// decodeI2CByteLines consumes i2c lines that have one data byte.
func (d *Decoder) decodeI2CByteLines(scanner *script.Scanner) {
	const prefix = "i2c 3c 40 "
	const lineLength = len(prefix) + byteLineLength
	for text := scanner.Peek(); len(text) >= lineLength; text = text[lineLength:] {
		if string(text[:len(prefix)]) != prefix || !isByteLine(text[len(prefix):]) {
			break
		}
		d.bytes = append(d.bytes[:0], 0x40, parseHexPair(text[len(prefix):]))
		d.writeCount++
		d.Panel().Transaction(ssd1306.Origin(scanner.Line+1), 0x3c, d.bytes)
		scanner.Skip(lineLength, 1)
	}
}

// decodeAnnotationLines consumes data, ACK and bit annotations in sigrok-cli's exact format.
func (d *Decoder) decodeAnnotationLines(scanner *script.Scanner) {
	const (
		prefix, data, ack, zero, one = "i2c-1: ", "Data write: ", "ACK\n", "0\n", "1\n"
		maxLineLength                = len(prefix) + len(data) + byteLineLength
	)
	text := scanner.Peek()
	rest, lineCount := text, 0
lines:
	for ; len(rest) >= maxLineLength && string(rest[:len(prefix)]) == prefix; lineCount++ {
		switch annotation := rest[len(prefix):]; {
		case string(annotation[:len(data)]) == data && isByteLine(annotation[len(data):]):
			d.bufferDataByte(parseHexPair(annotation[len(data):]), ssd1306.Origin(scanner.Line+lineCount+1))
			rest = annotation[len(data)+byteLineLength:]
		case string(annotation[:len(ack)]) == ack:
			d.sigrok.lastByteKind = otherByte
			rest = annotation[len(ack):]
		case string(annotation[:len(zero)]) == zero, string(annotation[:len(one)]) == one:
			rest = annotation[len(zero):]
		default:
			break lines
		}
	}
	scanner.Skip(len(text)-len(rest), lineCount)
}

// byteLineLength is the length of the end of a line that isByteLine accepts.
const byteLineLength = len("ae\n")

func isByteLine(text []byte) bool { return text[2] == '\n' && isHexPair(text) }
