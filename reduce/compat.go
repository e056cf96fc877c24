package reduce

import (
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// Terminates reports whether an op must stay because it ends its block.
//
// Deprecated: Use [dialect.EndsBlock].
func Terminates(op *mlirtext.Op) bool { return dialect.EndsBlock(op) }
