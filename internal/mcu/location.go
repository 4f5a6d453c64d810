package mcu

import (
	"fmt"
	"strings"
)

// MaxCallerCount is the number of callers that a Location names.
const MaxCallerCount = 5

// FormatLocation returns the Location of an emulated chip. function is "" if no symbol contains
// address, and callers has the outermost first.
func FormatLocation(address, function string, callers []string) string {
	switch {
	case function == "":
		return "at address " + address
	case len(callers) == 0:
		return fmt.Sprintf("in %s (address %s)", function, address)
	default:
		return fmt.Sprintf("in %s (address %s, called from %s)", function, address, strings.Join(callers, " > "))
	}
}
