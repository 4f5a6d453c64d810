package testkit

import (
	"math"
	"slices"
	"testing"
	"time"
)

var pages [1024]byte

//go:noinline
func invertPixel(x, y int) {
	if uint(x) < 128 && uint(y) < 64 {
		pages[y/8*128+x] ^= 1 << (y % 8)
	}
}

// measureBaseline returns the mean time, in nanoseconds, to invert a 128x64 buffer with one call per pixel.
func measureBaseline(iterationCount int) float64 {
	start := time.Now()
	for range iterationCount {
		for y := range 64 {
			for x := range 128 {
				invertPixel(x, y)
			}
		}
	}
	return float64(time.Since(start)) / float64(iterationCount)
}

// ReportBaselineUnits reports the metric "baseline-units" after a benchmark's loop: the time per operation, divided
// by the result of measureBaseline. The ratio is comparable across machines.
func ReportBaselineUnits(b *testing.B, operationCount int) {
	b.Helper()
	timePerOperation := float64(b.Elapsed()) / float64(operationCount)
	b.ReportMetric(timePerOperation/measureBaseline(5000), "baseline-units")
}

// RunBesideBaseline runs a benchmark's loop over batches that together perform operationCount operations, and reports
// "baseline-units". It alternates the batches with the baseline, and uses the fastest time of each, so the load of
// other processes affects neither. A batch should take less than a millisecond.
func RunBesideBaseline(b *testing.B, operationCount int, batches ...func()) {
	b.Helper()
	baselineTime := math.Inf(1)
	batchTimes := slices.Repeat([]float64{math.Inf(1)}, len(batches))
	for b.Loop() {
		for i, runBatch := range batches {
			start := time.Now()
			runBatch()
			batchTimes[i] = min(batchTimes[i], float64(time.Since(start)))
			baselineTime = min(baselineTime, measureBaseline(10))
		}
	}
	var timePerOperation float64
	for _, batchTime := range batchTimes {
		timePerOperation += batchTime / float64(operationCount)
	}
	b.ReportMetric(timePerOperation, "ns/op")
	b.ReportMetric(timePerOperation/baselineTime, "baseline-units")
}
