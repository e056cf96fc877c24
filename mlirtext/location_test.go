package mlirtext_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/mlirtext"
)

func TestOnlyTrailingLocationsAreBlanked(t *testing.T) {
	const gone = `loc(callsite("a)":1:2 at #loc))`
	const text = `#loc = loc("model.py":120:3)
func.func @loc(%x: i32 GONE) {
  %m = memref.alloc() {a = loc("x"), b = [loc("y"), loc("z")], c = " loc(s)"} : memref<f32> GONE // loc(
  return GONE
} GONE`
	assert.Equal(t, strings.ReplaceAll(text, "GONE", strings.Repeat(" ", len(gone))),
		mlirtext.BlankLocations(strings.ReplaceAll(text, "GONE", gone)))
	assert.Equal(t, "op loc(", mlirtext.BlankLocations("op loc("))
}
