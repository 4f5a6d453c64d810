// Package part models sensors and input devices. Each file registers one [Type], or a family that
// shares a datasheet. The part line's syntax, its errors and its hints all follow from the Type.
//
// A part on an I2C bus implements i2c.Target. A part is never polled: it reacts to pins and
// transfers, schedules its next change, and reads its values when the code measures them.
package part

import (
	"math"
	"slices"
	"strings"

	"oledsnake/internal/mcu"
)

// Type describes a model of part.
type Type struct {
	// Name is the TYPE of a part line.
	Name string
	// ExampleName is the NAME in a suggested part line.
	ExampleName string
	// Addresses has the 7-bit I2C addresses that the part can have, starting with the default.
	Addresses []byte
	// Pins has the options that name the pins of a part that is not on I2C.
	Pins []PinOption
	// Quantities has the values that the part measures.
	Quantities []Quantity
	// SharesPins allows several parts of this type on the same pins.
	SharesPins bool
	// UsesPulseWidths means that the code must time the part's pins to within microseconds.
	UsesPulseWidths bool
	// ResolveKeys is nil unless the part has keys. It validates the keys option, which may be empty,
	// for the number of pins in each option, and returns the label of each key.
	ResolveKeys func(keys string, pinCounts map[string]int) (string, error)
	// IsTurnable means that the model is a Turner.
	IsTurnable bool

	// New returns the model of one part, at power-on.
	New func(Config) any
	// Identify, if not nil, detects code that drives this type of part, among unwired pins.
	Identify func(pins []PinActivity) (match Match, ok bool)
}

// PinOption is an option whose value is a list of 1 to MaxCount pins.
type PinOption struct {
	Key      string
	MaxCount int
}

// Quantity is a physical value that a part measures.
type Quantity struct {
	Key, Unit         string
	Default, Min, Max float64
	// Step is a convenient increment for interactive changes.
	Step float64
}

func newTemperature(minValue, maxValue float64) Quantity {
	return Quantity{Key: "temperature", Unit: "°C", Default: 22, Min: minValue, Max: maxValue, Step: 1}
}

func newHumidity(minValue, maxValue float64) Quantity {
	return Quantity{Key: "humidity", Unit: "%", Default: 50, Min: minValue, Max: maxValue, Step: 1}
}

// Values maps the Key of a Quantity to its value.
type Values map[string]float64

// scale returns the value of key multiplied by factor, rounded to the nearest integer.
func (v Values) scale(key string, factor float64) int { return int(math.Round(v[key] * factor)) }

// Config is the connection and the initial state of one part.
type Config struct {
	Circuit
	// Pins maps the Key of each PinOption to its pins.
	Pins    map[string][]mcu.Pin
	Address byte
	Keys    string
	// Values is shared with the board, which changes it between runs of the MCU.
	Values Values
	// Index is the part's index in the wiring. It is less than MaxCount.
	Index int
	// StartDate is the UTC date at time 0, in seconds since the Unix epoch.
	StartDate int64
}

// MaxCount is the limit on the parts of one board.
const MaxCount = 64

// Turner is the model of a part that can be turned.
type Turner interface {
	// Turn starts detentCount detents, clockwise if positive, after any that are in progress.
	Turn(detentCount int)
}

// KeyPresser is the model of a part that has keys.
type KeyPresser interface {
	// PressKey holds the key at index in Config.Keys for KeyDuration.
	PressKey(index int) error
}

var types []*Type

// register adds t to the types. It is called during package initialization only.
func register(t Type) {
	types = append(types, &t)
	slices.SortFunc(types, func(a, b *Type) int { return strings.Compare(a.Name, b.Name) })
}

// ListTypes returns every type, sorted by name.
func ListTypes() []*Type { return slices.Clone(types) }
