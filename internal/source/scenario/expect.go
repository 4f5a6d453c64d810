package scenario

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/layout"
	"oledsnake/internal/oled"
	"oledsnake/internal/oled/imagediff"
	"oledsnake/internal/script"
	"oledsnake/internal/target"
)

func parseExpect(args []script.Word) (action, error) {
	if len(args) < 2 {
		return nil, errors.New(`usage: expect output "TEXT", expect picture FILE [FRAME] [NAME=VALUE], ` +
			"expect pin PIN high|low, expect fps MIN, or expect free-ram MIN")
	}
	names := []string{"output", "picture", "pin", "fps", "free-ram"}
	index, err := script.ParseChoice("expectation", args[0].String(), names)
	if err != nil {
		return nil, err
	}
	switch names[index] {
	case "output":
		text, err := parseOutputText("expect", args[1:])
		return expectOutput(text), err
	case "pin":
		return parseExpectPin(args[1:])
	case "fps":
		return parseExpectFrameRate(args[1:])
	case "free-ram":
		return parseExpectFreeRAM(args[1:])
	default:
		return parseExpectPicture(args[1:])
	}
}

// expectOutput is a string that the code must have printed by the time of its line.
type expectOutput string

// parseOutputText parses the arguments that follow "COMMAND output".
func parseOutputText(command string, args []script.Word) (string, error) {
	switch {
	case len(args) != 1:
		return "", fmt.Errorf(`usage: %s output "TEXT", with the text in quotes`, command)
	case args[0].String() == "":
		return "", errors.New("the expected output is empty, so this line would always pass")
	}
	return args[0].String(), nil
}

func (e expectOutput) play(p *player, pos diag.Pos) error {
	if !p.runPending() {
		return nil
	}
	p.target.FlushLog()
	if !p.output.HasPrinted(string(e)) {
		diagnostic := pos.Reportf(diag.SeverityFailure, "expected output %s, but by %d ms it has not been printed",
			diag.Quote(string(e)), p.timeline.Now())
		diagnostic.Detail = p.output.Tail()
		p.log.Add(diagnostic)
	}
	return nil
}

// maxDiffCount is the number of expect picture failures that include a diff, which can be 200 lines long.
const maxDiffCount = 5

// expectPicture is an image, or a frame of a layout, that the display must show.
type expectPicture struct {
	file   string
	frame  string
	values map[string]string

	expected *oled.Bitmap // set by loadExpected
	// isInPanelOrientation is set for a rotated layout, whose frame is as the driver sends it.
	isInPanelOrientation bool
}

func parseExpectPicture(args []script.Word) (*expectPicture, error) {
	e := &expectPicture{file: args[0].String(), values: map[string]string{}}
	for i, word := range args[1:] {
		_, isDuplicate := e.values[word.Key]
		switch {
		case !e.isLayout():
			return nil, fmt.Errorf("unexpected argument after %s; only a .layout has frames and values", e.file)
		case isDuplicate:
			return nil, fmt.Errorf("duplicate value for %s", word.Key)
		case word.Key != "":
			e.values[word.Key] = word.Text
		case i == 0:
			e.frame = word.Text
		default:
			return nil, fmt.Errorf("unexpected argument %s; expected NAME=VALUE", diag.Quote(word.Text))
		}
	}
	return e, nil
}

func (e *expectPicture) isLayout() bool { return strings.EqualFold(filepath.Ext(e.file), ".layout") }

// loadExpected reads the expected bitmap from path.
func (e *expectPicture) loadExpected(ctx context.Context, path string, onInputFile func(string)) error {
	onInputFile(path)
	var err error
	if e.isLayout() {
		e.expected, err = e.loadLayout(ctx, path, onInputFile)
	} else {
		e.expected, err = loadImage(path)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", e.file, strings.TrimPrefix(diag.Cause(err).Error(), path+": "))
	}
	return nil
}

func loadImage(path string) (*oled.Bitmap, error) {
	file, err := asset.Open(path)
	if err != nil {
		return nil, err
	}
	images, err := file.ReadImages(asset.Options{})
	if err != nil {
		return nil, err
	}
	return images.Bitmaps[0], nil
}

// loadLayout returns the frame called e.frame, or by default the frame that render would write.
func (e *expectPicture) loadLayout(ctx context.Context, path string, onInputFile func(string)) (*oled.Bitmap, error) {
	text, err := asset.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var log diag.Log // warnings are reported by checking the layout itself
	var selected *oled.Bitmap
	var names []string
	for snapshot := range layout.Snapshots(ctx, path, text, layout.Options{Set: e.values, OnInputFile: onInputFile}, &log) {
		names = append(names, snapshot.Name)
		if snapshot.Name == e.frame || e.frame == "" && snapshot.State == "" && !snapshot.Held {
			selected = snapshot.Frame.Bitmap().Clone()
			e.isInPanelOrientation = snapshot.Rotation != oled.Upright
		}
	}
	switch {
	case log.HasError():
		return nil, log.Err()
	case selected == nil:
		return nil, diag.NewUnknownError("frame", e.frame, names)
	}
	return selected, nil
}

func (e *expectPicture) play(p *player, pos diag.Pos) error {
	if !p.runPending() {
		return nil
	}
	p.validateDisplay(target.AtFrame, pos)
	if failure, isEqual := e.compare(p, pos); !isEqual && !p.log.HasError() {
		p.log.Add(failure)
	}
	return nil
}

// compare reports whether the display shows the expected bitmap outside the masks, and describes any difference.
func (e *expectPicture) compare(p *player, pos diag.Pos) (failure diag.Diagnostic, isEqual bool) {
	actual := p.captureMaskedFrame(pos)
	diff := imagediff.Difference{Expected: e.maskExpected(p), Actual: actual.Bitmap()}
	if diff.Expected.Equal(diff.Actual) {
		return failure, true
	}
	failure = pos.Reportf(diag.SeverityFailure, "at %d ms the display does not match %s: %s",
		p.timeline.Now(), e.file, diff.Summary(e.file))
	p.mismatchCount++
	if p.mismatchCount <= maxDiffCount {
		failure.Detail = diff.Panes()
	}
	return failure, false
}

func (e *expectPicture) maskExpected(p *player) *oled.Bitmap {
	masked, ok := e.expected.ToFrame()
	if !ok {
		return e.expected
	}
	if e.isInPanelOrientation && p.Hardware.Module().IsRotated {
		masked.Rotate180()
	}
	_ = p.timeline.ApplyMask(&masked) // only a frame of another size can fail here, and that does not match
	return masked.Bitmap()
}
