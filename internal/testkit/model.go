//go:build unix

package testkit

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/sixel"
)

// Model describes a terminal's capabilities. With only Width and Height set, it is a basic terminal that replies to
// queries.
type Model struct {
	// Width and Height are in cells.
	Width, Height int
	// Cell is the cell size in pixels. It is reported in reply to a query or, if CellInWindowSize is set, through the
	// pty's window size.
	Cell             image.Point
	CellInWindowSize bool
	// Name is the terminal's name and version, such as "kitty(0.40.0)".
	Name string

	// Silent disables all replies.
	Silent bool
	// ReplyLatency is the delay before each reply.
	ReplyLatency time.Duration

	// WideBlocks makes the cursor position report show a half block as two cells wide.
	WideBlocks bool
	Sixel      bool
	// MaxSixelSize is the maximum sixel image size, clamped to the window size as in xterm. Zero means no limit.
	MaxSixelSize  image.Point
	KittyGraphics bool
	// PixelClicks advertises mouse reports in pixel coordinates.
	PixelClicks bool
	// KittyKeyboard enables the kitty keyboard protocol. A key release is sent whenever the program disables it.
	KittyKeyboard bool
}

// applyModel registers the emulator handlers for the capabilities of model.
func (s *screen) applyModel(model Model) {
	if model.Name != "" {
		s.registerReply(ansi.Command('>', 0, 'q'), "\x1bP>|"+model.Name+"\x1b\\")
	}
	if !model.CellInWindowSize {
		s.RegisterCsiHandler('t', func(params ansi.Params) bool {
			const cellSizeQuery = 16
			if getFirstParameter(params) == cellSizeQuery {
				s.SendText(fmt.Sprintf("\x1b[6;%d;%dt", model.Cell.Y, model.Cell.X))
			}
			return true
		})
	}
	if model.WideBlocks {
		s.registerReply('n', "\x1b[2;3R")
	}
	if model.Sixel {
		s.registerReply('c', "\x1b[?62;4;22c")
		s.RegisterCsiHandler(ansi.Command('?', 0, 'S'), func(ansi.Params) bool {
			width := min(model.MaxSixelSize.X, s.Width()*model.Cell.X)
			height := min(model.MaxSixelSize.Y, s.Height()*model.Cell.Y)
			s.SendText(fmt.Sprintf("\x1b[?2;0;%d;%dS", width, height))
			return true
		})
		s.enableSixel()
	}
	if model.KittyGraphics {
		s.RegisterApcHandler(s.handleKittyGraphics)
	}
	if model.PixelClicks {
		s.registerReply(ansi.Command('?', '$', 'p'), "\x1b[?1016;2$y")
	} else { // override the emulator, which supports this mode
		s.registerReply(ansi.Command('?', '$', 'p'), "\x1b[?1016;0$y")
	}
	if model.KittyKeyboard {
		s.enableKittyKeyboard()
	}
}

// registerReply sets a fixed reply to a CSI command.
func (s *screen) registerReply(command int, text string) {
	s.RegisterCsiHandler(command, func(ansi.Params) bool {
		s.SendText(text)
		return true
	})
}

func getFirstParameter(params ansi.Params) int {
	n, _, _ := params.Param(0, 0)
	return n
}

func (s *screen) enableSixel() {
	repeat := regexp.MustCompile(`!\d+.`)
	s.RegisterDcsHandler('q', func(_ ansi.Params, data []byte) bool {
		data = repeat.ReplaceAll(data, []byte("$0 ")) // works around the decoder dropping sixels after a repeat
		img, _ := new(sixel.Decoder).Decode(bytes.NewReader(data))
		s.storeImage(img)
		return true
	})
	s.RegisterCsiHandler('J', func(ansi.Params) bool {
		s.img = nil
		return false // the emulator erases the text
	})
}

func (s *screen) handleKittyGraphics(data []byte) bool {
	const maxChunkSize = 4096
	keys, payload, _ := bytes.Cut(data, []byte(";"))
	switch {
	case bytes.Contains(keys, []byte("a=q")):
		s.SendText("\x1b_Gi=31;OK\x1b\\")
	case bytes.Contains(keys, []byte("a=d")), len(payload) > maxChunkSize:
		s.img = nil
	case bytes.Contains(keys, []byte("m=1")):
		s.chunks = append(s.chunks, payload...)
	default:
		encoded := bytes.NewReader(append(s.chunks, payload...))
		s.chunks = nil
		img, _ := png.Decode(base64.NewDecoder(base64.StdEncoding, encoded))
		s.storeImage(img)
	}
	return true
}

// storeImage stores img at the cursor position. A nil img, from a decoding error, clears the image.
func (s *screen) storeImage(img image.Image) {
	s.img = img
	s.imageOrigin = s.CursorPosition()
}

func (s *screen) enableKittyKeyboard() {
	s.RegisterCsiHandler(ansi.Command('>', 0, 'u'), func(params ansi.Params) bool {
		s.keyboardFlags = append(s.keyboardFlags, getFirstParameter(params))
		return true
	})
	s.RegisterCsiHandler(ansi.Command('<', 0, 'u'), func(ansi.Params) bool {
		const reportEventTypes = 2
		if s.currentKeyboardFlags()&reportEventTypes != 0 {
			s.SendText("\x1b[113;1:3u")
		}
		s.keyboardFlags = s.keyboardFlags[:max(0, len(s.keyboardFlags)-1)]
		return true
	})
	s.RegisterCsiHandler(ansi.Command('?', 0, 'u'), func(ansi.Params) bool {
		s.SendText(fmt.Sprintf("\x1b[?%du", s.currentKeyboardFlags()))
		return true
	})
}

func (s *screen) currentKeyboardFlags() int {
	if len(s.keyboardFlags) == 0 {
		return 0
	}
	return s.keyboardFlags[len(s.keyboardFlags)-1]
}
