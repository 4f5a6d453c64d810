package render

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestProgressPrintsAndClearsOneLine(t *testing.T) {
	var terminal strings.Builder
	p := progress{w: &terminal}
	p.clear()
	assert.Empty(t, terminal.String(), "clear prints nothing before the first update")

	p.update(3_723_000)
	p.clear()
	const line = "Writing the GIF: 1:02:03 of animation written"
	assert.Equal(t, "\r"+line+"\r"+strings.Repeat(" ", len(line))+"\r", terminal.String())
}
