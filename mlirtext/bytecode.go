package mlirtext

import "strings"

// IsBytecode reports whether a program is MLIR bytecode, which only mlir-opt can read.
func IsBytecode(program string) bool { return strings.HasPrefix(program, "ML\xefR") }
