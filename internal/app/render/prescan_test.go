package render

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/asset/export"
	"oledsnake/internal/source"
)

// endlessReplay is the header of a game that never ends: the snake circles one row, with a step every 160 ms.
const endlessReplay = "oledsnake replay 1\nedition touch\nwalls wrap\n"

// renderGIF writes text to a file with the given name, and returns the GIF output and the error of rendering it.
func renderGIF(t *testing.T, name, text string) (*bytes.Buffer, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return renderSourceAsGIF(source.Source{Path: path})
}

func renderSourceAsGIF(s source.Source) (*bytes.Buffer, error) {
	job := Job{Source: s, Output: export.Output{Format: export.GIF, Scale: 1}}
	var output bytes.Buffer
	err := job.WriteOutput(&output)
	if job.Log.HasError() {
		err = job.Log.Err()
	}
	return &output, err
}

func TestInvalidAnimationIsRejectedBeforeMostFramesAreEncoded(t *testing.T) {
	const scrollTrace = "cmd 8d 14 af 26 00 00 07 00 00 ff 2f\n"
	hourlyWaits := strings.Repeat("wait 3600000\n", 30*24)
	for name, testCase := range map[string]struct{ text, expectedError string }{
		"many-waits.replay": {endlessReplay + hourlyWaits, "limit of 2,000,000"},
		"many-waits.trace":  {scrollTrace + hourlyWaits, "limit of 2,000,000"},
		"long.scenario":     {"oledsnake scenario 1\nprogram true\n" + hourlyWaits, "limit of 11 hours"},
		"too-long.replay":   {endlessReplay + "wait 86400000\nwait 2592000000", "limit of 30 days"},
		"late-error.replay": {endlessReplay + "wait 86400000\npres up", `:5: unknown command "pres"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output, err := renderGIF(t, name, testCase.text)
			require.ErrorContains(t, err, testCase.expectedError)
			assert.Less(t, output.Len(), 8<<20, "bytes encoded before the error")
		})
	}
}

func TestPrescanAcceptsAnimationWithinLimit(t *testing.T) {
	output, err := renderGIF(t, "long.replay", endlessReplay+"wait 960000\npress pause\nwait 2000000000")
	require.NoError(t, err)
	animation, err := gif.DecodeAll(output)
	require.NoError(t, err)
	assert.Greater(t, len(animation.Image), 960000/160)
}

func TestPipedAnimationIsPrescanned(t *testing.T) {
	pipe := strings.NewReader(endlessReplay + "wait 2592000000")
	output, err := renderSourceAsGIF(source.Source{Path: source.Stdin, Content: pipe, KindOverride: source.Replay})
	require.ErrorContains(t, err, "stdin: the GIF would exceed the limit of 2,000,000")
	assert.Less(t, output.Len(), 8<<20, "bytes encoded before the error")
}

func TestPipeLongerThanTheBufferIsReadWhole(t *testing.T) {
	const shortReplay = endlessReplay + "wait 1000\n"
	comments := strings.Repeat("#"+strings.Repeat(" ", 1022)+"\n", maxPipeBufferSize/1024)
	pipe := strings.NewReader(shortReplay + comments + "wait 1000")
	actual, err := renderSourceAsGIF(source.Source{Path: source.Stdin, Content: pipe, KindOverride: source.Replay})
	require.NoError(t, err)
	expected, err := renderGIF(t, "a.replay", shortReplay+"wait 1000")
	require.NoError(t, err)
	assert.Equal(t, expected.Bytes(), actual.Bytes())
}
