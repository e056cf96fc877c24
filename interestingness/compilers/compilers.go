// Package compilers has the table of the compilers that we know. It is no library API, and may change.
package compilers

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/compiler/flang"
	"mlir-reduce-diff/interestingness/compiler/iree"
	"mlir-reduce-diff/interestingness/compiler/mlir"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Table lists compilers. The first takes whatever is no other's.
type Table []compiler.Compiler

// All has a row for each compiler.
var All = Table{
	mlir.Compiler{},
	flang.Compiler{},
	iree.Compiler{},
	mlir.Project{Name: "CIRCT", Repository: "llvm/circt", Opt: "circt-opt"},
	mlir.Project{Name: "HEIR", Repository: "google/heir", Opt: "heir-opt"},
	mlir.Project{Name: "ONNX-MLIR", Repository: "onnx/onnx-mlir", Opt: "onnx-mlir-opt"},
	mlir.Project{Name: "StableHLO", Repository: "openxla/stablehlo", Opt: "stablehlo-opt"},
	mlir.Project{Name: "torch-mlir", Repository: "llvm/torch-mlir", Opt: "torch-mlir-opt"},
	mlir.Project{Name: "Triton", Repository: "triton-lang/triton", Opt: "triton-opt"},
}

// OfCommand returns the compiler whose tools a command has.
func (t Table) OfCommand(command pipeline.Command) compiler.Compiler {
	for _, tool := range command.Tools() {
		name, _ := toolchain.SplitSuffix(tool)
		if i := slices.IndexFunc(t, func(c compiler.Compiler) bool { return slices.Contains(c.Product().Tools(), name) }); i >= 0 {
			return t[i]
		}
	}
	return t[0]
}

// OfOpt returns the compiler that an *-opt belongs to.
func (t Table) OfOpt(opt string) compiler.Compiler {
	name, _ := toolchain.SplitSuffix(opt)
	return t[max(0, slices.IndexFunc(t, func(c compiler.Compiler) bool { return c.Product().Opt == name }))]
}

// Repository returns that of the product of some name, or "" if the table has none such. MLIR's own name is empty.
func (t Table) Repository(name string) string {
	for _, product := range t.products() {
		if product.Name == name {
			return product.Repository
		}
	}
	return ""
}

func (t Table) products() (products []toolchain.Product) {
	for _, c := range t {
		products = append(products, c.Product())
	}
	return products
}

// Parse is [pipeline.Parse] with the tools of all compilers.
func Parse(command, input string) (pipeline.Command, error) {
	return pipeline.Parse(command, input, All.products()...)
}

// FindToolchains is [toolchain.Find] with the tools of all compilers.
func FindToolchains(ctx context.Context, pool *toolchain.Pool, prefixes []string) ([]toolchain.Toolchain, error) {
	return toolchain.Find(ctx, pool, prefixes, All.products()...)
}

// WithInstalled returns some toolchains, and then those that are found without being named.
// A mistake in $MLIR_PREFIX leaves only the first.
func WithInstalled(ctx context.Context, pool *toolchain.Pool, named []toolchain.Toolchain) []toolchain.Toolchain {
	installed, _ := FindToolchains(ctx, pool, nil)
	return slices.Concat(named, installed)
}

// ToolchainOf is [toolchain.Of] with the tools of all compilers.
func ToolchainOf(ctx context.Context, pool *toolchain.Pool, opt string) toolchain.Toolchain {
	return toolchain.Of(ctx, pool, opt, All.products()...)
}
