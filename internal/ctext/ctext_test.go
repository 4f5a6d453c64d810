package ctext

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMasksPreserveOffsetsAndNewlines(t *testing.T) {
	const source = "a / 1'000 /* b\n*/ \"//\\\"\" // c\nR\"x(\")x\" '\"' \"d\ne"
	assert.Equal(t, "a / 1'000     \n   \"//\\\"\"     \nR\"x(\")x\" '\"' \"d\ne", string(MaskComments([]byte(source))))
	assert.Equal(t, "a / 1'000     \n              \nR              \ne", string(MaskLiterals([]byte(source))))
}
