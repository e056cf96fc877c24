// Package torch lets code that knows builtin tensors work on torch-mlir's programs. It is no library API, and may change.
//
// [ToBuiltin] rewrites a module in a form that no tool reads, and [FromBuiltin] undoes that:
//
//	"torch.operator"(%x) {name = "onnx.Relu"} : (!torch.vtensor<[2,?],si64>) -> ...
//	"torch.onnx.Relu"(%x) : (tensor<2x?xi64>) -> ...
package torch

import (
	"regexp"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

const operator, onnxPrefix = "torch.operator", "torch.onnx."

var (
	valueTensor   = regexp.MustCompile(`!torch\.vtensor<\[([\d?,]*)\],((?:[su]?i|b?f)\d+)>`)
	builtinTensor = regexp.MustCompile(`\btensor<((?:[\d?]+x)*)(\w+)>`)
	signed        = regexp.MustCompile(`([<x])si(\d+>)$`)
	signless      = regexp.MustCompile(`([<x])i((?:[2-9]|\d\d)>)$`)
)

// literals names the attribute of each op that holds a tensor.
var literals = map[string]string{"torch.vtensor.literal": "value", onnxPrefix + "Constant": onnxPrefix + "value"}

// Holds reports whether a module has ops of the dialect.
func Holds(m *mlirtext.Module) bool {
	for op := range m.Ops() {
		if op.Dialect() == "torch" {
			return true
		}
	}
	return false
}

// ToBuiltin changes a module in generic form. It reports false, having changed nothing, unless all its tensors are Torch's.
func ToBuiltin(m *mlirtext.Module) bool {
	for op := range m.Ops() {
		for v := range op.Values() {
			if _, isBuiltin := v.Type.Shaped(); isBuiltin {
				return false
			}
		}
	}
	if !m.Generic() || !Holds(m) {
		return false
	}
	for op := range m.Ops() {
		if name := mlirtext.Unquote(op.Attr("name")); op.Name == operator && strings.HasPrefix(name, "onnx.") {
			op.Name = "torch." + name
			op.RemoveAttr("name")
		}
		retype(op, valueTensor, func(sizes, element string) string {
			return "tensor<" + strings.ReplaceAll(strings.TrimPrefix(sizes+",", ","), ",", "x") + strings.TrimPrefix(element, "s") + ">"
		})
		respell(op, signed, "${1}i$2")
	}
	return true
}

// FromBuiltin changes a module that [ToBuiltin] has changed, and that may have been edited since.
func FromBuiltin(m *mlirtext.Module) {
	if !Holds(m) {
		return
	}
	for op := range m.Ops() {
		if op.Name == "arith.constant" && builtinTensor.MatchString(string(op.Results[0].Type)) {
			op.Name = "torch.vtensor.literal"
		}
		respell(op, signless, "${1}si$2")
		retype(op, builtinTensor, func(sizes, element string) string {
			if element[0] == 'i' && element != "i1" {
				element = "s" + element
			}
			return "!torch.vtensor<[" + strings.ReplaceAll(strings.TrimSuffix(sizes, "x"), "x", ",") + "]," + element + ">"
		})
		if strings.HasPrefix(op.Name, onnxPrefix) {
			op.SetAttr("name", mlirtext.Quote(strings.TrimPrefix(op.Name, "torch."))).Name = operator
		}
	}
}

// retype changes the tensors in the types of an op's own values, and in its signature.
func retype(op *mlirtext.Op, tensor *regexp.Regexp, spell func(sizes, element string) string) {
	change := func(text string) string {
		return tensor.ReplaceAllStringFunc(text, func(match string) string {
			parts := tensor.FindStringSubmatch(match)
			return spell(parts[1], parts[2])
		})
	}
	for v := range op.Values() {
		v.Type = mlirtext.Type(change(string(v.Type)))
	}
	if op.HasAttr("function_type") {
		op.SetAttr("function_type", change(op.Attr("function_type")))
	}
}

// respell changes the element type of a literal.
func respell(op *mlirtext.Op, element *regexp.Regexp, replacement string) {
	if attr := literals[op.Name]; op.HasAttr(attr) {
		at := strings.LastIndex(op.Attr(attr), " : ") + 1
		op.SetAttr(attr, op.Attr(attr)[:at]+element.ReplaceAllString(op.Attr(attr)[at:], replacement))
	}
}
