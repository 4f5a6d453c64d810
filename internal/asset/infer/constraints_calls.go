package infer

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"oledsnake/internal/asset/bitmap"
	"oledsnake/internal/asset/csource"
)

// drawFunction describes a library function that draws an array.
type drawFunction struct {
	// name is a substring of the function name, in lower case and without underscores.
	name string
	// library, if set, must occur in the receiver or in an #include line. It distinguishes functions of one name.
	library string
	// signature has one letter per argument: A is the array, w and h the size, c the width in bytes,
	// l and r the bounding columns, t and b the bounding pages, and a dot any other argument.
	// Additional leading arguments, such as a display pointer, are ignored.
	signature string
	order     bitmap.Order
	strength  strength
}

// drawFunctions is searched in order.
var drawFunctions = []drawFunction{
	{"drawxbm", "", "..whA", bitmap.U8g2, hard},
	{"drawxbitmap", "", "..Awh", bitmap.U8g2, hard},
	{"drawslowxybitmap", "", "..Awh", bitmap.Adafruit, hard},
	{"drawfastimage", "", "..whA", bitmap.Column, hard},
	{"drawbitmap", "arduboy", "..Awh", bitmap.SSD1306, hard},
	{"drawbitmap", "u8g", "..chA", bitmap.Adafruit, hard},
	{"drawbitmap", "adafruit", "..Awh.", bitmap.Adafruit, hard},
	{"drawbitmap", "display", "..Awh.", bitmap.Adafruit, hard},
	{"drawbitmap", "", "..Awh.", bitmap.Adafruit, hint},
	{"ssd1306drawbitmap", "", "..whA", bitmap.SSD1306, hard},
	{"ssd1306drawbuffer", "", "..whA", bitmap.SSD1306, hard},
	{"oledshowpicture", "", "..whA", bitmap.SSD1306, hint},
	{"oledshowimage", "", "..whA", bitmap.SSD1306, hint},
	{"drawbmp", "", "ltrbA", bitmap.SSD1306, hint},
	{"bitmap", "tiny4koled", "ltrbA", bitmap.SSD1306, hard},
	{"drawoverwrite", "", "..A.", bitmap.SSD1306, hard},
	{"drawselfmasked", "", "..A.", bitmap.SSD1306, hard},
	{"drawexternalmask", "", "..A.", bitmap.SSD1306, hard},
	{"drawplusmask", "", "..A.", bitmap.SSD1306, hard},
	{"oledwriteraw", "", "A.", bitmap.SSD1306, hard},
	{"framebuffer", "", "Awh.", 0, hard}, // the format argument specifies the order
}

// frameBufferOrders maps the format constants of MicroPython's framebuf to orders.
var frameBufferOrders = map[string]bitmap.Order{
	"MONO_VLSB": bitmap.SSD1306, "MVLSB": bitmap.SSD1306, "MONO_HLSB": bitmap.Adafruit, "MONO_HMSB": bitmap.U8g2,
}

// addCallConstraints adds the constraints of each call that draws the array or one of its aliases.
func (inf *inference) addCallConstraints() {
	for _, name := range append([]string{inf.Name}, inf.source.aliases[inf.Name]...) {
		for _, call := range inf.source.listing.Calls(name) {
			origin := fmt.Sprint(callOrigin, call.Line)
			inf.addCallPartition(call, origin)
			inf.addCallFormat(call, origin, slices.IndexFunc(call.Arguments, func(argument csource.Argument) bool {
				return slices.Contains(argument.Names, name)
			}))
		}
	}
}

// addCallFormat adds the order and size of a call whose argument arrayIndex is the array.
func (inf *inference) addCallFormat(call csource.Call, origin string, arrayIndex int) {
	for _, function := range drawFunctions {
		if arguments, order, ok := function.matchCall(inf.source.listing, call, arrayIndex); ok {
			inf.addOrder(function.strength, origin, order)
			inf.addSize(function.strength, origin, evaluateSize(function.signature, arguments)...)
			return
		}
	}
	// For an unknown function, two constants adjacent to the array may be its size.
	for _, first := range []int{arrayIndex + 1, arrayIndex - 2} {
		if first >= 0 && first+2 <= len(call.Arguments) {
			inf.addSize(hint, origin, evaluateSize("wh", call.Arguments[first:])...)
		}
	}
}

// addCallPartition handles the functions that imply how the array divides into images.
func (inf *inference) addCallPartition(call csource.Call, origin string) {
	switch strings.TrimSuffix(call.Function, "p") { // the suffix of oled_write_P, for an array in flash
	case "drawplusmask":
		inf.requireMask(origin)
	case "drawoverwrite", "drawselfmasked", "drawexternalmask":
		inf.addConstraint(hard, origin, afterHeader.matches)
	case "oledwriteraw": // QMK fills a landscape or portrait display from the top, and accepts a partial last page
		widths := []int{128, 64, 32}
		for _, width := range widths {
			inf.padLastPage(width)
		}
		inf.addConstraint(hint, origin, func(c candidate) bool { return slices.Contains(widths, c.size.X) })
	case "oledwrite", "oledwriteln":
		inf.notImageErr = fmt.Errorf("line %d prints the array as text, so it contains character codes, not pixels", call.Line)
	}
}

// matchCall reports whether call invokes f with the array at arrayIndex.
// It returns the arguments that f.signature describes, and the order, which is 0 if unknown.
func (f drawFunction) matchCall(
	listing *csource.Listing, call csource.Call, arrayIndex int,
) (arguments []csource.Argument, order bitmap.Order, ok bool) {
	first := arrayIndex - strings.IndexByte(f.signature, 'A')
	if first < 0 || first+len(f.signature) > len(call.Arguments) || !strings.Contains(call.Function, f.name) {
		return nil, 0, false
	}
	order = f.order
	for _, argument := range call.Arguments {
		for _, name := range argument.Names {
			order = cmp.Or(order, frameBufferOrders[name])
		}
	}
	return call.Arguments[first:], order, strings.Contains(call.Receiver, f.library) || listing.HasInclude(f.library)
}

// evaluateSize returns the one size that arguments specify, or nil if it is not constant or not valid.
func evaluateSize(signature string, arguments []csource.Argument) []image.Point {
	coefficients := map[rune]image.Point{
		'w': {X: 1}, 'r': {X: 1}, 'l': {X: -1}, 'c': {X: 8}, 'h': {Y: 1}, 'b': {Y: 8}, 't': {Y: -8},
	}
	var size image.Point
	for i, letter := range signature {
		coefficient, affectsSize := coefficients[letter]
		if affectsSize && !arguments[i].IsConstant {
			return nil
		}
		size = size.Add(coefficient.Mul(arguments[i].Value))
	}
	if bitmap.ValidateSize(size) != nil {
		return nil
	}
	return []image.Point{size}
}

// indirectCalls summarizes the calls that draw through a pointer or a parameter, and so may draw any array.
type indirectCalls struct {
	origin string
	order  bitmap.Order
	sizes  []image.Point
}

func (inf *inference) addIndirectCallHints() {
	calls := inf.source.indirectCalls
	inf.addOrder(hint, calls.origin, calls.order)
	inf.addSize(hint, calls.origin, calls.sizes...)
}

// findIndirectCalls returns the zero value if the calls use different orders.
func findIndirectCalls(listing *csource.Listing) indirectCalls {
	const maxSizeCount = 8
	var calls indirectCalls
	for _, call := range listing.OtherCalls {
		order, sizes := matchIndirectCall(listing, call)
		switch {
		case order == 0:
		case calls.order == 0:
			calls = indirectCalls{fmt.Sprint(callOrigin, call.Line), order, sizes}
		case order != calls.order:
			return indirectCalls{}
		case sizes != nil && len(calls.sizes) < maxSizeCount:
			calls.sizes = appendUnique(calls.sizes, sizes[0])
		}
	}
	return calls
}

// matchIndirectCall returns the order and size with which call draws a variable, or order 0 for any other call.
func matchIndirectCall(listing *csource.Listing, call csource.Call) (bitmap.Order, []image.Point) {
	for _, function := range drawFunctions {
		// The array argument is unknown, so the signature is aligned with the last argument.
		arrayIndex := len(call.Arguments) - len(function.signature) + strings.IndexByte(function.signature, 'A')
		arguments, order, ok := function.matchCall(listing, call, arrayIndex)
		if !ok || function.strength != hard || order == 0 {
			continue
		}
		// An attribute of self is a driver's own framebuffer.
		if array := call.Arguments[arrayIndex]; array.IsVariable && !slices.Contains(array.Names, "self") {
			return order, evaluateSize(function.signature, arguments)
		}
	}
	return 0, nil
}
