package iree

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/torch"
)

// A constant in a closed function is an input if it is a tensor, so that what a cut has observed stays opaque to the compiler.
// These marks say otherwise.
const inputMark, constantMark = "mlir_reduce_diff.input", "mlir_reduce_diff.constant"

// Close returns a module in generic form whose function has a call's inputs as constants, and prints what it returned.
func (Compiler) Close(m *mlirtext.Module, call compiler.Call) (*mlirtext.Module, error) {
	m = m.Clone()
	torch.ToBuiltin(m)
	function, body := entryOf(m, call.Function)
	switch {
	case body == nil:
		return nil, fmt.Errorf("@%s is no func.func with one block", call.Function)
	case len(body.Args) != len(call.Inputs):
		return nil, fmt.Errorf("@%s takes %d arguments, and the command gives %d", call.Function, len(body.Args), len(call.Inputs))
	case isReferenced(m, call.Function):
		return nil, fmt.Errorf("@%s is also called in the program", call.Function)
	}
	for _, op := range body.Ops {
		if isTensorConstant(op) {
			mark(op, constantMark)
		}
	}
	var inputs []*mlirtext.Op
	for i, argument := range body.Args {
		ops, err := constantFor(argument, call.Inputs[i])
		if err != nil {
			return nil, fmt.Errorf("input %d: %w", i+1, err)
		}
		inputs = append(inputs, ops...)
		replace(function, argument, ops[len(ops)-1].Results[0])
	}
	results := body.Last().Operands
	body.Args, body.Ops = nil, body.Ops[:len(body.Ops)-1]
	body.Insert(0, inputs...)
	for _, result := range results {
		if err := printResult(m, body, result); err != nil {
			return nil, err
		}
	}
	body.Append(build.Return())
	function.SetAttr("function_type", string(mlirtext.FunctionType(nil, nil)))
	function.RemoveAttr("arg_attrs")
	function.RemoveAttr("res_attrs")
	return m, nil
}

func entryOf(m *mlirtext.Module, name string) (*mlirtext.Op, *mlirtext.Block) {
	function := m.Symbols()[name]
	if function == nil || function.Name != "func.func" || len(function.Regions[0].Blocks) != 1 {
		return nil, nil
	}
	return function, function.Regions[0].Blocks[0]
}

func isReferenced(m *mlirtext.Module, symbol string) bool {
	for op := range m.Ops() {
		if slices.Contains(slices.Collect(op.References()), symbol) {
			return true
		}
	}
	return false
}

func isTensorConstant(op *mlirtext.Op) bool {
	return dialect.ConstantAttr(op) != "" && len(op.Results) == 1 && strings.HasPrefix(string(op.Results[0].Type), "tensor<")
}

func mark(op *mlirtext.Op, name string) {
	op.Attributes = append(slices.Clip(op.Attributes), mlirtext.NamedAttr{Name: name})
}

// replace has all ops in a function use one value for another.
func replace(function *mlirtext.Op, from, to *mlirtext.Value) {
	for op := range function.Walk() {
		for i, operand := range op.Operands {
			if operand == from {
				op.Operands[i] = to
			}
		}
	}
}

// constantFor returns ops of which the last makes an argument's value.
func constantFor(argument *mlirtext.Value, text string) ([]*mlirtext.Op, error) {
	input, err := harness.ParseInput(inDecimal(text, argument.Type))
	if err != nil {
		return nil, err
	}
	c, err := input.Constant(argument.Type)
	if err != nil {
		return nil, err
	}
	constant := build.Constant(c.Type, c.String())
	if !isTensorConstant(constant) {
		mark(constant, inputMark)
	}
	if c.Type == argument.Type {
		return []*mlirtext.Op{constant}, nil
	}
	return []*mlirtext.Op{constant, mlirtext.NewOp("tensor.cast", constant.Results, argument.Type)}, nil
}

var (
	onlyAType = regexp.MustCompile(`^(\d+x)*[a-z]+\d+=?$`)
	withBase  = regexp.MustCompile(`(^|[\s=,\[])[-+]?0(?:[xX][\da-fA-F.]+(?:[pP][-+]?\d+)?|\d+)`)
)

// inDecimal returns an input as the runner reads it, which is as C does: 010 is 8 for an integer, and 0x10 is 16 for a float too.
func inDecimal(input string, t mlirtext.Type) string {
	if onlyAType.MatchString(input) {
		return strings.TrimSuffix(input, "=") + "=0"
	}
	start := strings.Index(input, "=") + 1
	if strings.Contains(input, "@") {
		return input
	}
	scalar, _ := t.Element().Scalar()
	return input[:start] + withBase.ReplaceAllStringFunc(input[start:], func(match string) string {
		word := strings.TrimLeft(match, " \t\n=,[")
		separator := strings.TrimSuffix(match, word)
		if n, ok := new(big.Int).SetString(word, 0); ok && !scalar.Float {
			return separator + n.String()
		}
		if x, _, err := big.ParseFloat(word, 0, 64, big.ToNearestEven); err == nil && strings.ContainsAny(word, "xX") {
			return separator + x.Text('g', -1)
		}
		return match
	})
}

func printResult(m *mlirtext.Module, body *mlirtext.Block, result *mlirtext.Value) error {
	shape, shaped := result.Type.Shaped()
	switch _, isNumber := result.Type.Element().Scalar(); {
	case !isNumber || shaped && shape.Kind != "tensor":
		return errors.New("a result is of the type " + string(result.Type))
	case !shaped:
		body.Append(build.Print(result))
		return nil
	}
	unranked := mlirtext.Shaped{Kind: "tensor", Unranked: true, Element: shape.Element}.Type()
	printer := "printMemref" + strings.ToUpper(string(shape.Element))
	if m.Symbols()[printer] == nil {
		m.Top().Insert(0, build.Declaration(printer, unranked))
	}
	cast := mlirtext.NewOp("tensor.cast", []*mlirtext.Value{result}, unranked)
	body.Append(cast, build.Call(printer, cast.Results))
	return nil
}
