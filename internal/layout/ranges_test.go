package layout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/report"
	"oledsnake/internal/oled"
)

// generateRangedLayout returns a layout with inputCount ranged inputs, each drawn as an overlapping text.
func generateRangedLayout(inputCount int) string {
	return repeatNumbered("input n%[1]d 5 min=0 max=999; text {%[1]d%%100} 0 {n%[1]d}", inputCount)
}

func TestRangeCheckWorkIsLinearInInputCount(t *testing.T) {
	countEvaluatedBytes := func(inputCount int) int {
		var log diag.Log
		data := []byte(strings.ReplaceAll(generateRangedLayout(inputCount), ";", "\n"))
		d := openDocument(t.Context(), "f", data, Options{}, report.New(&log))
		require.NoError(t, log.Err())
		d.play(t.Context(), func(*oled.Snapshot) bool { return true })
		return d.EvaluatedBytes
	}
	assert.Less(t, countEvaluatedBytes(400), 12*countEvaluatedBytes(40))
}

// findGroupedWarnings pads text until its ranges are checked in groups, and returns the diagnostics after the note.
func findGroupedWarnings(t *testing.T, text string) []string {
	t.Helper()
	_, diagnostics := renderLayout(text + ";var padding " + strings.Repeat("x", maxUngroupedBytes/(2*groupStride)))
	require.Contains(t, diagnostics[0], "inputs are checked in groups")
	return diagnostics[1:]
}

func TestGroupedRangeCheckFindsDefectOfEachInput(t *testing.T) {
	const inputCount = 50
	warnings := findGroupedWarnings(t, repeatNumbered("input n%d 5 min=0 max=1000", inputCount)+
		repeatNumbered("clear; text 110 0 {n%d}", inputCount))
	require.Len(t, warnings, inputCount)
	assert.Contains(t, warnings[3], `f:58: warning: with n3=1000, text "1000" is clipped`)
}

func TestGroupedRangeCheckFindsDefectMaskedByAnotherInput(t *testing.T) {
	for _, other := range []int{1, groupStride, groupStride + 1, 2 * groupStride} {
		text := fmt.Sprintf("%stext 110 0 {n0} if={n%d==0}", repeatNumbered("input n%d 0 max=1000", 50), other)
		assert.Len(t, findGroupedWarnings(t, text), 1, other)
	}
}

func TestGroupedRangeCheckIgnoresDefectThatNeedsTwoInputs(t *testing.T) {
	assert.Empty(t, findGroupedWarnings(t, repeatNumbered("input n%d 0 max=100", 50)+"pixel {n0+n20} 0"))
}

func TestRangeCheckFindsDefectThatGroupsWouldMask(t *testing.T) {
	text := repeatNumbered("input n%d 0 max=1000", 150) + "text 110 0 {n0} if={n20==0&&n21==0}"
	assert.Contains(t, requireOneDiagnostic(t, text), `with n0=1000, text "1000" is clipped`)
}

func BenchmarkRangeChecks(b *testing.B) {
	for _, inputCount := range []int{40, 400} {
		text := generateRangedLayout(inputCount)
		b.Run(fmt.Sprint(inputCount), func(b *testing.B) {
			for b.Loop() {
				renderLayout(text)
			}
		})
	}
}
