package iree

import (
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/torch"
)

// mostSpelled is how many elements an input may have on a command line. A larger one stays in the program, behind a barrier.
const mostSpelled = 1024

// Open undoes [Compiler.Close] for a program that has been edited since. Calls of probes on tensors become results too.
// It reports false if the function prints nothing, or prints where it cannot return.
func (Compiler) Open(closed *mlirtext.Module, entry string, probes map[string]sanitize.Probe) (compiler.Opened, bool) {
	o := opener{Module: closed.Clone(), probes: probes}
	o.function, o.body = entryOf(o.Module, entry)
	if o.body == nil {
		return compiler.Opened{}, false
	}
	o.symbols = o.Symbols()
	o.inlinePrinting()
	if !o.returnPrinted() {
		return compiler.Opened{}, false
	}
	o.takeInputs()
	for op := range o.Ops() {
		op.RemoveAttr(inputMark)
		op.RemoveAttr(constantMark)
	}
	o.function.SetAttr("function_type", string(mlirtext.FunctionType(build.TypesOf(o.body.Args), build.TypesOf(o.body.Last().Operands))))
	torch.FromBuiltin(o.Module)
	o.Program, o.Entry = o.String(), entry
	return o.Opened, true
}

type opener struct {
	compiler.Opened
	*mlirtext.Module
	probes   map[string]sanitize.Probe
	symbols  map[string]*mlirtext.Op
	function *mlirtext.Op
	body     *mlirtext.Block
}

func (o *opener) isProbe(op *mlirtext.Op) bool {
	_, is := o.probes[op.FirstReference()]
	return is
}

func (o *opener) prints(op *mlirtext.Op) bool {
	callee := op.FirstReference()
	return dialect.Is(op, dialect.Prints) ||
		dialect.Is(op, dialect.Call) && strings.HasPrefix(callee, "print") && dialect.IsDeclaration(o.symbols[callee])
}

// inlinePrinting inlines the functions that print or have probes, since only the entry can return to the runner.
func (o *opener) inlinePrinting() {
	for _, call := range slices.Clone(o.body.Ops) {
		callee, body := entryOf(o.Module, call.FirstReference())
		if call.Name != "func.call" || body == nil || callee == o.function || !slices.ContainsFunc(body.Ops, o.prints) {
			continue
		}
		values := map[*mlirtext.Value]*mlirtext.Value{}
		for i, argument := range body.Args {
			values[argument] = call.Operands[i]
		}
		for _, op := range body.Ops[:len(body.Ops)-1] {
			o.body.Insert(slices.Index(o.body.Ops, call), op.Clone(values))
		}
		for i, returned := range body.Last().Operands {
			replace(o.function, call.Results[i], values[returned])
		}
		detach(call)
		if !isReferenced(o.Module, callee.Symbol()) {
			detach(callee)
		}
	}
}

func (o *opener) returnPrinted() bool {
	var results []*mlirtext.Value
	for _, op := range slices.Collect(o.Ops()) {
		switch {
		case o.prints(op) && op.Parent != o.body:
			return false
		case o.prints(op) && len(op.Operands) > 0:
			results = append(results, uncast(op.Operands[0]))
			o.Probes = append(o.Probes, "")
		case o.isProbe(op) && op.Parent == o.body && isBuffer(op.Operands[0].Type):
			results, o.Probes = append(results, op.Operands[0]), append(o.Probes, op.FirstReference())
		case !o.prints(op) && !o.isProbe(op):
			continue
		}
		detach(op)
	}
	o.body.Last().Operands = results
	users := o.Users()
	for _, op := range slices.Collect(o.Ops()) {
		isUnusedCast := op.Name == "tensor.cast" && len(users[op.Results[0]]) == 0
		isUnusedDeclaration := op.Name == "func.func" && dialect.IsDeclaration(op) && !isReferenced(o.Module, op.Symbol())
		if isUnusedCast || isUnusedDeclaration {
			detach(op)
		}
	}
	return len(results) > 0
}

// uncast returns a tensor as it was before it lost its rank.
func uncast(v *mlirtext.Value) *mlirtext.Value {
	if shape, _ := v.Type.Shaped(); shape.Unranked && v.Def != nil && v.Def.Name == "tensor.cast" {
		return v.Def.Operands[0]
	}
	return v
}

// isBuffer reports whether the runner can take and give a value of a type as a buffer.
func isBuffer(t mlirtext.Type) bool {
	shape, _ := t.Shaped()
	scalar, isNumber := shape.Element.Scalar()
	hasKnownLayout := scalar.Bits == 1 || scalar.Bits%8 == 0
	return shape.Kind == "tensor" && isNumber && shape.Element != "index" && hasKnownLayout
}

func (o *opener) takeInputs() {
	users := o.Users()
	for _, op := range slices.Clone(o.body.Ops) {
		if !op.HasAttr(inputMark) && (!isTensorConstant(op) || op.HasAttr(constantMark) || !isBuffer(op.Results[0].Type)) {
			continue
		}
		value := op.Results[0]
		c, err := mlirtext.ParseConstant(op.Attr(dialect.ConstantAttr(op)))
		switch {
		case err != nil || slices.ContainsFunc(users[value], func(user *mlirtext.Op) bool { return dialect.NeedsConstant(user, value) }):
		case len(c.Elements()) > mostSpelled:
			barrier := mlirtext.NewOp("util.optimization_barrier", []*mlirtext.Value{value}, value.Type)
			replace(o.function, value, barrier.Results[0])
			o.body.Insert(slices.Index(o.body.Ops, op)+1, barrier)
		default:
			// A cast that only hides the sizes stands for an argument that has none.
			if cast := users[value]; len(cast) == 1 && cast[0].Name == "tensor.cast" && cast[0].Parent == o.body {
				value = cast[0].Results[0]
				detach(cast[0])
			}
			argument := &mlirtext.Value{Type: value.Type, Owner: o.body}
			o.body.Args, o.Inputs = append(o.body.Args, argument), append(o.Inputs, spelled(harness.FormatInput(c), c.Type))
			replace(o.function, value, argument)
			detach(op)
		}
	}
}

// spelled returns an input for an argument as the runner takes it: with numbers for truth values, and without a type unless it is a tensor.
func spelled(input string, t mlirtext.Type) string {
	if strings.Contains(input, "@") {
		return input
	}
	if _, isNumber := t.Scalar(); isNumber {
		input = input[strings.Index(input, "=")+1:]
	}
	return strings.NewReplacer("true", "1", "false", "0").Replace(input)
}
