// Package flang has what is particular to LLVM's Fortran compiler. It compiles to an executable, and fir-opt is an *-opt like any other.
// It is no library API, and may change.
package flang

import (
	"mlir-reduce-diff/interestingness/compiler/mlir"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Compiler is Flang.
type Compiler struct{ mlir.Compiler }

// Product implements [compiler.Compiler].
func (Compiler) Product() toolchain.Product {
	return toolchain.Product{
		Name: "Flang", Repository: mlir.Repository, Opt: "fir-opt", Compilers: []string{"flang", "flang-new", "tco"},
	}
}
