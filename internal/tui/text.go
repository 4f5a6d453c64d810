package tui

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode/utf8"
)

const fieldSeparator = "  |  "

// line is a row of text, displayed below the panel or instead of it.
type line struct {
	text string
	kind lineKind
}

type lineKind uint8

const (
	plainLine   lineKind = iota
	hintLine             // centred and dim
	messageLine          // bold
	bezelLine            // the bezel's bottom edge, which has no text
)

// textFormatter converts a caption to lines that fit the terminal.
type textFormatter struct {
	capabilities *capabilities
	bindings     bindings
}

// formatHelp returns the lines of the help page.
func (f textFormatter) formatHelp(c Caption) []line {
	lines := []line{{}}
	for _, text := range f.bindings.formatHelpPage(c.Help, f.capabilities.widthOptions) {
		lines = append(lines, line{"  " + text, plainLine})
	}
	return lines
}

// formatSizeError returns the message for a terminal that is too small for a panel of panelSize.
func (f textFormatter) formatSizeError(glyphs Glyphs, panelSize image.Point) []line {
	requiredSize := glyphs.requiredSize(panelSize)
	size := f.capabilities.size
	paragraphs := []string{
		fmt.Sprintf("Too small: needs %dx%d, has %dx%d.", requiredSize.X, requiredSize.Y, size.X, size.Y),
		fmt.Sprintf("Enlarge the window, or press %v to quit.", f.bindings.findKeys(ControlQuit)[0]),
	}
	if !f.capabilities.isUnicode {
		brailleSize := Braille.requiredSize(panelSize)
		paragraphs = append(paragraphs, fmt.Sprintf("With a UTF-8 locale, %dx%d is sufficient.", brailleSize.X, brailleSize.Y))
	}
	return f.wrapText(paragraphs, plainLine)
}

// formatCaption returns the lines below the panel. Rows are allocated in priority order: the prompt, the first
// message, the status, the first details, the other messages, the last output line, the other details, more output,
// and the hints.
func (f textFormatter) formatCaption(c Caption, l layout, fallbackNotice string) []line {
	// Text replaces the bezel's bottom edge, unless minTextRowCount rows of text fit below the edge.
	const minTextRowCount = 4

	freeRowCount := f.capabilities.size.Y - l.viewport.Max.Y
	prompt := f.formatPrompt(c.Prompt)
	details := f.formatDetails(c.Details)
	messages := f.wrapText(c.Messages, messageLine)
	output := f.wrapText(limitToLast(c.Output, freeRowCount), plainLine)
	textRowCount := len(prompt) + len(details) + len(messages) + len(output)

	allocateRows := func(requestedCount int) int {
		count := min(requestedCount, freeRowCount)
		freeRowCount -= count
		return count
	}
	var bottomEdge []line
	if l.hasBezel && freeRowCount >= 2+min(textRowCount, minTextRowCount) {
		bottomEdge = slices.Repeat([]line{{kind: bezelLine}}, allocateRows(1))
	}
	prompt = prompt[:allocateRows(len(prompt))]
	messageRowCount := allocateRows(min(1, len(messages)))
	statusRowCount := allocateRows(1)
	detailRowCount := allocateRows(min(1, len(details)))
	messageRowCount += allocateRows(len(messages) - messageRowCount)
	outputRowCount := allocateRows(min(1, len(output)))
	detailRowCount += allocateRows(len(details) - detailRowCount)
	outputRowCount += allocateRows(len(output) - outputRowCount)
	statusRowCount += freeRowCount

	status := f.formatStatus(c, statusRowCount)
	if fallbackNotice != "" && textRowCount == 0 {
		status = append(status, line{fallbackNotice, hintLine})
	}
	return slices.Concat(bottomEdge, limitToFirst(status, statusRowCount), details[:detailRowCount], prompt,
		messages[:messageRowCount], limitToLast(output, outputRowCount))
}

// formatPrompt returns the end of prompt as one line, or no line if prompt is empty.
func (f textFormatter) formatPrompt(prompt string) []line {
	for !f.fitsWidth(prompt) {
		_, size := utf8.DecodeRuneInString(prompt)
		prompt = prompt[size:]
	}
	return f.wrapText([]string{prompt}, messageLine)
}

// formatDetails puts as many items on each line as fit.
func (f textFormatter) formatDetails(items []string) []line {
	var rows []string
	for _, item := range items {
		if last := len(rows) - 1; last >= 0 && f.fitsWidth(rows[last]+fieldSeparator+item) {
			rows[last] += fieldSeparator + item
		} else {
			rows = append(rows, item)
		}
	}
	return f.wrapText(rows, hintLine)
}

// limitToFirst and limitToLast return at most count elements of items.
func limitToFirst[T any](items []T, count int) []T { return items[:min(max(count, 0), len(items))] }
func limitToLast[T any](items []T, count int) []T  { return items[max(0, len(items)-max(count, 0)):] }

// formatStatus returns the status and the key hints: on one line if they fit or rowCount is 1, and otherwise on two.
func (f textFormatter) formatStatus(c Caption, rowCount int) []line {
	keys, _ := f.fitHints("", c)
	if c.Status == "" {
		return []line{{keys, hintLine}}
	}
	prefix := c.Status + fieldSeparator
	if combined := prefix + keys; f.fitsWidth(combined) {
		return []line{{combined, hintLine}}
	}
	if rowCount == 1 {
		if shortened, fits := f.fitHints(prefix, c); fits {
			return []line{{shortened, hintLine}}
		}
	}
	return []line{{c.Status, hintLine}, {keys, hintLine}}
}

// fitHints appends c.Hints and the help and quit hints to prefix. To fit the terminal's width it drops hints from the
// end, and finally the quit hint.
func (f textFormatter) fitHints(prefix string, c Caption) (text string, fits bool) {
	standardHints := []Hint{NewHint("keys", ControlHelp), NewHint("quit", ControlQuit)}
	if c.CapturesKeys {
		standardHints = []Hint{{Keys: keyCtrlC.String(), Description: "quit"}}
	}
	for count := len(c.Hints); count >= 0; count-- {
		if text = prefix + f.bindings.formatHints(slices.Concat(c.Hints[:count], standardHints)...); f.fitsWidth(text) {
			return text, true
		}
	}
	text = prefix + f.bindings.formatHints(standardHints[0])
	return text, f.fitsWidth(text)
}

func (f textFormatter) fitsWidth(text string) bool {
	width := f.capabilities.size.X
	return len(text) <= width || f.capabilities.widthOptions.String(text) <= width
}

// wrapText word-wraps texts to the terminal's width. Message lines are limited to the terminal's height.
func (f textFormatter) wrapText(paragraphs []string, kind lineKind) []line {
	var lines []line
	for _, text := range paragraphs {
		for text != "" {
			if kind == messageLine && len(lines) >= f.capabilities.size.Y {
				return lines
			}
			end := f.findLineBreak(text)
			lines = append(lines, line{text[:end], kind})
			text = strings.TrimLeft(text[end:], " ")
		}
	}
	return lines
}

// findLineBreak returns the byte length of the first line of text. It breaks at a space if possible, and includes at
// least one grapheme.
func (f textFormatter) findLineBreak(text string) int {
	if len(text) <= f.capabilities.size.X {
		return len(text)
	}
	end, usedWidth := 0, 0
	for clusters := f.capabilities.widthOptions.StringGraphemes(text); clusters.Next(); {
		usedWidth += clusters.Width()
		if usedWidth > f.capabilities.size.X && end > 0 {
			if space := strings.LastIndexByte(text[:end+1], ' '); space > 0 {
				return space
			}
			break
		}
		end += len(clusters.Value())
	}
	return end
}
