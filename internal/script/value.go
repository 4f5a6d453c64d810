package script

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

// MaxCoordinate is the maximum absolute value of a coordinate, size or radius.
const MaxCoordinate = 32767

// ParseInt parses word as a decimal integer from minValue to maxValue. label names the value in errors.
func ParseInt(label, word string, minValue, maxValue int64) (int64, error) {
	n, err := strconv.ParseInt(word, 10, 64)
	isNumber := !errors.Is(err, strconv.ErrSyntax)
	switch {
	case !isNumber && strings.Contains(word, ","):
		return 0, fmt.Errorf("%s is %s; expected an integer, with no comma", label, diag.Quote(word))
	case !isNumber && strings.Contains(word, "#"):
		return 0, fmt.Errorf("%s is %s; expected an integer, with a space before a # comment", label, diag.Quote(word))
	case !isNumber:
		return 0, fmt.Errorf("%s is %s; expected an integer", label, diag.Quote(word))
	case err != nil || n < minValue || n > maxValue:
		return 0, fmt.Errorf("%s is %s, out of range: expected an integer from %d to %d", label, diag.Quote(word), minValue, maxValue)
	}
	return n, nil
}

// ParseSize parses WxH, with each dimension from 1 to maxSide.
func ParseSize(word string, maxSide int) (image.Point, error) {
	normalized := strings.ReplaceAll(strings.ToLower(word), "×", "x")
	widthText, heightText, ok := strings.Cut(normalized, "x")
	if !ok {
		return image.Point{}, fmt.Errorf("invalid size %s; expected WxH, such as 32x16", diag.Quote(word))
	}
	width, err := ParseInt("the width", widthText, 1, int64(maxSide))
	if err != nil {
		return image.Point{}, err
	}
	height, err := ParseInt("the height", heightText, 1, int64(maxSide))
	return image.Pt(int(width), int(height)), err
}

// ParsePanelSize parses the size of a display module.
func ParsePanelSize(word string) (oled.PanelSize, error) {
	index, err := ParseChoice("size", word, oled.PanelSizeNames)
	return oled.PanelSize(index), err
}

// ParseChoice returns the index of word in choices, ignoring case. label names the value in errors.
func ParseChoice(label, word string, choices []string) (int, error) {
	if i := slices.Index(choices, strings.ToLower(word)); i >= 0 {
		return i, nil
	}
	return 0, diag.NewUnknownError(label, word, choices)
}

// CheckUsage returns an error unless args has one word for each operand in usage, such as "touch X Y".
func CheckUsage(args []Word, usage string) error {
	if len(args) != strings.Count(usage, " ") {
		return fmt.Errorf("usage: %s", usage)
	}
	return nil
}
