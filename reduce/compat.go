package reduce

import (
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// Terminates reports whether an op must stay because it ends its block.
//
// Deprecated: Use [dialect.EndsBlock].
func Terminates(op *mlirtext.Op) bool { return dialect.EndsBlock(op) }

// Settle carries out what has been asked for.
//
// Deprecated: Use [Draft.Flush].
func (d *Draft) Settle() { d.Flush() }

// upToDate carries the deprecated fields over to those that replace them.
func (p Pass) upToDate() Pass {
	p.Expensive = p.Expensive || p.Dear
	return p
}
