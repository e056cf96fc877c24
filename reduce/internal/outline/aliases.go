package outline

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// mayAlias reports whether two of some values may look into one buffer.
func mayAlias(values []*mlirtext.Value) bool {
	var taken []buffer
	for _, v := range values {
		own := buffersOf(v)
		if slices.ContainsFunc(own, func(b buffer) bool { return slices.Contains(taken, b) }) {
			return true
		}
		taken = append(taken, own...)
	}
	return false
}

// buffer is a global, or else the value that first stands for some memory.
type buffer struct {
	global string
	value  *mlirtext.Value
}

// buffersOf takes any op that makes a memref, and does not allocate it, for a view of each memref that goes into it.
func buffersOf(v *mlirtext.Value) (buffers []buffer) {
	switch {
	case !strings.HasPrefix(string(v.Type), "memref<"):
		return nil
	case dialect.Is(v.Def, dialect.ReadsGlobal):
		return []buffer{{global: v.Def.FirstReference()}}
	case v.Def != nil && !dialect.Is(v.Def, dialect.Allocates):
		for _, source := range takenBy(v.Def) {
			buffers = append(buffers, buffersOf(source)...)
		}
	}
	return append(buffers, buffer{value: v})
}
