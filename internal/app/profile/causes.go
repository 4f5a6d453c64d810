package profile

import (
	"fmt"

	"oledsnake/internal/hw/board"
	"oledsnake/internal/hw/ssd1306"
)

// findCauses describes the usual causes of a slow display that the run shows, each with its cost.
func findCauses(m board.Metrics) (causes []string) {
	if cause, ok := describeSlowBus(m); ok {
		causes = append(causes, cause)
	}
	if redraws := m.SlightlyChanged; isSignificant(m, redraws) {
		causes = append(causes, fmt.Sprintf("%d of %d frames were sent in full although only %.1f%% of their bytes changed%s.\n"+
			"Send only the pages or the area that changed.", redraws.FrameCount, m.FrameCount,
			100*float64(redraws.ChangedByteCount)/float64(redraws.ByteCount), describeCost(m, redraws)))
	}
	if redraws := m.Unchanged; isSignificant(m, redraws) {
		causes = append(causes, fmt.Sprintf("%d of %d frames were sent in full although nothing changed%s.\n"+
			"Redraw only when a displayed value changes.", redraws.FrameCount, m.FrameCount, describeCost(m, redraws)))
	}
	return causes
}

func describeSlowBus(m board.Metrics) (cause string, ok bool) {
	const fastBitRate, maxSlowBitRate, minUtilization = 400_000, 250_000, 0.25
	busTime := toMillis(m.BusTime)
	if m.Bus != board.I2C || m.BitRate > maxSlowBitRate || m.FrameCount == 0 || busTime <= minUtilization*float64(m.Time) {
		return "", false
	}
	frameTime := busTime / float64(m.FrameCount)
	clockedTime := toMillis(m.ClockedTime) / float64(m.FrameCount)
	fix := "Set the bus clock to 400 kHz"
	if m.IsBitBanged {
		fix = "Use the I2C peripheral at 400 kHz"
	}
	return fmt.Sprintf("A frame takes %.1f ms over %s, which allows at most %.1f fps.\n%s, and it would take about %.1f ms.",
		frameTime, describeBus(m), 1000/frameTime, fix, frameTime-clockedTime*(1-m.BitRate/fastBitRate)), true
}

// computeWastedTime returns the milliseconds that the unchanged bytes of redraws took on the bus.
func computeWastedTime(m board.Metrics, redraws ssd1306.Redraws) float64 {
	return toMillis(m.BusTime) * float64(redraws.ByteCount-redraws.ChangedByteCount) / float64(m.DataByteCount)
}

// isSignificant reports whether redraws cost a twentieth of the run or, if their time is unknown, are half of its frames.
func isSignificant(m board.Metrics, redraws ssd1306.Redraws) bool {
	const minFrameCount = 3
	switch {
	case redraws.FrameCount < minFrameCount:
		return false
	case m.BusTime == 0:
		return 2*redraws.FrameCount >= m.FrameCount
	default:
		return 20*computeWastedTime(m, redraws) >= float64(m.Time)
	}
}

func describeCost(m board.Metrics, redraws ssd1306.Redraws) string {
	if m.BusTime == 0 {
		return fmt.Sprintf(",\nwhich wasted %d bytes", redraws.ByteCount-redraws.ChangedByteCount)
	}
	return fmt.Sprintf(",\nwhich wasted %.0f ms of bus time in %d ms", computeWastedTime(m, redraws), m.Time)
}
