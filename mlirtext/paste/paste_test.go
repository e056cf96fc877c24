package paste_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/mlirtext/paste"
)

func TestOnlyCodeLosesItsOddSpaces(t *testing.T) {
	const pasted = "a\u00a0b\u202f\u200bé \"x\u00a0y\" // p\u2007q"
	assert.Equal(t, `a b é "x y" // p q`, paste.PlainSpaces(pasted))
	assert.Equal(t, "a b é \"x\u00a0y\" // p\u2007q", paste.PlainSpacesInCode(pasted))
}
