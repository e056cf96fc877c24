// Package build makes the ops of the func, memref, arith and vector dialects that have attributes to get right.
// It is no library API, and may change.
package build

import (
	"fmt"

	"mlir-reduce-diff/mlirtext"
)

// Function returns a func.func without a region. [mlirtext.Op.AddRegion] gives it a body.
func Function(name string, inputs, results []mlirtext.Type) *mlirtext.Op {
	return WithSignature(mlirtext.NewOp("func.func", nil), name, inputs, results)
}

// WithSignature sets the name and the type of a function, and returns it.
func WithSignature(function *mlirtext.Op, name string, inputs, results []mlirtext.Type) *mlirtext.Op {
	function.SetAttr("function_type", string(mlirtext.FunctionType(inputs, results)))
	return function.SetAttr("sym_name", mlirtext.Quote(name))
}

// Declaration returns an external function without results.
func Declaration(name string, inputs ...mlirtext.Type) *mlirtext.Op {
	declaration := Function(name, inputs, nil).SetAttr("sym_visibility", `"private"`)
	declaration.Regions = []*mlirtext.Region{{Parent: declaration}}
	return declaration
}

// Call returns a func.call.
func Call(callee string, arguments []*mlirtext.Value, results ...mlirtext.Type) *mlirtext.Op {
	return mlirtext.NewOp("func.call", arguments, results...).SetAttr("callee", mlirtext.SymbolRef(callee))
}

// Return returns a func.return.
func Return(values ...*mlirtext.Value) *mlirtext.Op { return mlirtext.NewOp("func.return", values) }

// Constant returns an arith.constant with an attribute, such as "7 : i32".
func Constant(t mlirtext.Type, attribute string) *mlirtext.Op {
	return mlirtext.NewOp("arith.constant", nil, t).SetAttr("value", attribute)
}

// Index returns a constant of that type.
func Index(n int) *mlirtext.Op { return Constant("index", fmt.Sprintf("%d : index", n)) }

// Global returns a private memref.global with an attribute for its contents.
func Global(name string, t mlirtext.Type, contents string) *mlirtext.Op {
	return mlirtext.NewOp("memref.global", nil).
		SetAttr("initial_value", contents).
		SetAttr("sym_name", mlirtext.Quote(name)).
		SetAttr("sym_visibility", `"private"`).
		SetAttr("type", string(t))
}

// GetGlobal returns a memref.get_global.
func GetGlobal(name string, t mlirtext.Type) *mlirtext.Op {
	return mlirtext.NewOp("memref.get_global", nil, t).SetAttr("name", mlirtext.SymbolRef(name))
}

// Alloc returns a memref.alloc with a value for each dynamic size.
func Alloc(t mlirtext.Type, sizes ...*mlirtext.Value) *mlirtext.Op {
	segments := mlirtext.IntArray("i32", []int{len(sizes), 0})
	return mlirtext.NewOp("memref.alloc", sizes, t).SetAttr("operandSegmentSizes", segments)
}

// Print returns a vector.print that ends the line. It takes one value or none.
func Print(values ...*mlirtext.Value) *mlirtext.Op {
	return mlirtext.NewOp("vector.print", values).SetAttr("punctuation", "#vector.punctuation<newline>")
}

// TypesOf returns the types of some values.
func TypesOf(values []*mlirtext.Value) (types []mlirtext.Type) {
	for _, v := range values {
		types = append(types, v.Type)
	}
	return types
}
