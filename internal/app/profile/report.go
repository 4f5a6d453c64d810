package profile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/mcu"
	"oledsnake/internal/oled"
)

// Report is the result of a profile. A figure that the target cannot give is nil.
type Report struct {
	Duration       oled.Millis  `json:"duration_ms"`
	FirstFrameTime *oled.Millis `json:"first_frame_ms,omitempty"`
	FrameCount     int          `json:"frame_count"`
	FrameRate      *float64     `json:"fps,omitempty"`
	BusUtilization *float64     `json:"bus_utilization,omitempty"`
	ResetCount     *int         `json:"reset_count,omitempty"`
	MinFreeRAM     *int         `json:"min_free_ram,omitempty"`
	Functions      []Function   `json:"functions,omitempty"`
	Causes         []string     `json:"causes,omitempty"`

	busDescription string
}

// Function is the share of all cycles that were spent in one function, without those that it calls.
type Function struct {
	Name       string  `json:"name"`
	CycleShare float64 `json:"cycle_share"`
}

// roundFigure keeps four decimals, which is more than any figure's accuracy.
func roundFigure(value float64) float64 { return math.Round(value*1e4) / 1e4 }

func toMillis(duration mcu.Time) float64 { return float64(duration) / float64(mcu.Millisecond) }

func newReport(m board.Metrics, durations map[string]mcu.Time, hasBoard bool) *Report {
	r := &Report{Duration: m.Time, FrameCount: m.FrameCount, Functions: rankFunctions(durations)}
	if m.HasBeenLit && m.Time > 0 {
		r.FirstFrameTime = &m.FirstLitTime
	}
	if m.FrameCount > 0 && m.Time > m.FirstFrameTime {
		r.FrameRate = new(roundFigure(computeFrameRate(m)))
	}
	if m.BusTime > 0 && m.Time > 0 {
		r.BusUtilization = new(roundFigure(min(1, toMillis(m.BusTime)/float64(m.Time))))
		r.busDescription = describeBus(m)
	}
	if hasBoard {
		r.ResetCount = &m.ResetCount
	}
	if m.HasFreeRAM {
		r.MinFreeRAM = &m.MinFreeRAM
	}
	r.Causes = findCauses(m)
	return r
}

// computeFrameRate returns the frames per second since the first frame. Of the time after the last
// frame, it omits one mean interval, in which the next frame had not reached its deadline.
func computeFrameRate(m board.Metrics) float64 {
	intervalCount := float64(m.FrameCount - 1)
	if intervalCount == 0 {
		return 0
	}
	duration := float64(m.LastFrameTime - m.FirstFrameTime)
	duration += max(0, float64(m.Time-m.LastFrameTime)-duration/intervalCount)
	return 1000 * intervalCount / duration
}

func rankFunctions(durations map[string]mcu.Time) (functions []Function) {
	var total mcu.Time
	for _, duration := range durations {
		total += duration
	}
	for name, duration := range durations {
		functions = append(functions, Function{name, roundFigure(float64(duration) / float64(total))})
	}
	slices.SortFunc(functions, func(a, b Function) int {
		return cmp.Or(cmp.Compare(b.CycleShare, a.CycleShare), cmp.Compare(a.Name, b.Name))
	})
	return functions
}

func describeBus(m board.Metrics) string {
	name := "I2C"
	if m.Bus == board.SPI {
		name = "SPI"
	}
	if m.IsBitBanged {
		name = "bit-banged " + name
	}
	if m.BitRate >= 999_500 {
		return fmt.Sprintf("%s at %.3g MHz", name, m.BitRate/1e6)
	}
	return fmt.Sprintf("%s at %.0f kHz", name, m.BitRate/1e3)
}

// WriteText writes the report for a person.
func (r *Report) WriteText(w io.Writer) error {
	const maxFunctionCount, minCycleShare = 10, 0.005
	var text strings.Builder
	addRow := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-16s %s\n", label, fmt.Sprintf(format, args...))
	}
	if r.FirstFrameTime != nil {
		addRow("first frame", "%d ms", *r.FirstFrameTime)
	}
	addRow("frames", "%d in %d ms", r.FrameCount, r.Duration)
	if r.FrameRate != nil {
		addRow("frame rate", "%.1f fps", *r.FrameRate)
	}
	if r.BusUtilization != nil {
		addRow("bus utilisation", "%.0f%%, %s", 100**r.BusUtilization, r.busDescription)
	}
	if r.ResetCount != nil {
		addRow("resets", "%d", *r.ResetCount)
	}
	if r.MinFreeRAM != nil {
		addRow("min free RAM", "%s", diag.FormatCount(*r.MinFreeRAM, "byte"))
	}
	if len(r.Functions) > 0 {
		text.WriteString("\ncycles  function\n")
	}
	for _, function := range r.Functions[:min(len(r.Functions), maxFunctionCount)] {
		if function.CycleShare >= minCycleShare {
			fmt.Fprintf(&text, "%5.1f%%  %s\n", 100*function.CycleShare, diag.Sanitize(function.Name))
		}
	}
	for _, cause := range r.Causes {
		fmt.Fprintf(&text, "\n%s\n", cause)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
