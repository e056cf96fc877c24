package outline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Outlined is a program that calls one function of interest once in its text.
type Outlined struct {
	module *mlirtext.Module
	name   string
}

// Name returns that of the function.
func (o Outlined) Name() string { return o.name }

// Program returns the whole in generic form.
func (o Outlined) Program() string { return o.module.String() }

// Function returns a module of the function and all that it needs. It reports false if the rest of the program shares
// a definition with that, or passes one buffer twice, since a pass that sees only the function may then take too much for granted.
func (o Outlined) Function() (string, bool) {
	if call := o.call(); call != nil && mayAlias(call.Operands) {
		return "", false
	}
	text := harness.Entries(o.module, o.name)[0].String()
	alone, err := mlirtext.Parse("", text)
	if err != nil {
		return "", false
	}
	needed := alone.Symbols()
	for _, top := range o.module.Top().Ops {
		if needed[top.Symbol()] != nil {
			continue
		}
		for op := range top.Walk() {
			for symbol := range op.References() {
				if needed[symbol] != nil && symbol != o.name && !dialect.IsDeclaration(needed[symbol]) {
					return "", false
				}
			}
		}
	}
	return text, true
}

func (o Outlined) call() *mlirtext.Op {
	function := o.module.Symbols()[o.name]
	for op := range o.module.Ops() {
		if dialect.Is(op, dialect.Call) && op.FirstReference() == o.name && !function.Contains(op) {
			return op
		}
	}
	return nil
}

// Calling returns the program with what a pass has made of [Outlined.Function], in generic form.
// It reports false if the function can no longer be called as it was.
func (o Outlined) Calling(generic string) (Outlined, bool) {
	made, err := mlirtext.Parse("", generic)
	if err != nil || generic == "" {
		return o, false
	}
	made.Normalize()
	symbols, m := made.Symbols(), o.module.Clone()
	function := symbols[o.name]
	if function == nil || function.Attr("function_type") != m.Symbols()[o.name].Attr("function_type") {
		return o, false
	}
	top := m.Top()
	top.Ops = slices.DeleteFunc(top.Ops, func(op *mlirtext.Op) bool { return symbols[op.Symbol()] != nil })
	for _, op := range made.Top().Ops {
		top.Append(op.Clone(map[*mlirtext.Value]*mlirtext.Value{}))
	}
	return Outlined{m, o.name}, true
}

// Values are those of a call, as attributes. One that is not known, or is no plain array of numbers, is empty.
type Values struct{ Arguments, Results []string }

const probePrefix = "outline.probe."

// Observe runs the program as written, and returns the values of the function's call. They are nil if it is called more than once.
func (o Outlined) Observe(ctx context.Context, options eval.Options) Values {
	m := o.module.Clone()
	call := Outlined{m, o.name}.call()
	values := slices.Concat(call.Operands, call.Results)
	for i, v := range values {
		name := fmt.Sprint(probePrefix, i)
		at := slices.Index(call.Parent.Ops, call)
		if i >= len(call.Operands) {
			at++
		}
		m.Top().Append(build.Declaration(name, v.Type))
		call.Parent.Insert(at, build.Call(name, []*mlirtext.Value{v}))
	}
	sightings, _ := eval.Observe(ctx, m, options, func(name string) bool { return strings.HasPrefix(name, probePrefix) })
	if len(sightings) > len(values) {
		return Values{}
	}
	texts := make([]string, len(values))
	for i, v := range values {
		at := slices.IndexFunc(sightings, func(s eval.Sighting) bool { return s.Probe == fmt.Sprint(probePrefix, i) })
		if at >= 0 && !sightings[at].Undefined {
			texts[i] = attributeOf(v.Type, sightings[at].Data)
		}
	}
	return Values{texts[:len(call.Operands)], texts[len(call.Operands):]}
}

func attributeOf(t mlirtext.Type, data []byte) string {
	shaped, isShaped := t.Shaped()
	if _, isNumber := t.Element().Scalar(); !isNumber || len(data) == 0 || isShaped && !shaped.Static() {
		return ""
	}
	if isShaped && shaped.Kind == "memref" {
		shaped.Kind, shaped.Extra = "tensor", ""
		t = shaped.Type()
	}
	return mlirtext.Constant{Type: t, Data: data}.String()
}

// Returning returns a module of the function with other values for the constants that it returns.
// It reports false unless the function takes nothing and holds nothing but constants.
func (o Outlined) Returning(results []string) (string, bool) {
	changed := Outlined{o.module.Clone(), o.name}
	body := bodyOf(changed.module.Symbols()[o.name])
	returned, constants := body.Last().Operands, body.Ops[:len(body.Ops)-1]
	allConstant := !slices.ContainsFunc(constants, func(op *mlirtext.Op) bool { return !isConstant(op) })
	if len(body.Args) > 0 || !allConstant || len(returned) == 0 || len(returned) != len(results) || slices.Contains(results, "") {
		return "", false
	}
	var right []*mlirtext.Op
	for i, v := range returned {
		constant := v.Def.Clone(map[*mlirtext.Value]*mlirtext.Value{})
		right = append(right, constant.SetAttr(dialect.ConstantAttr(constant), results[i]))
		returned[i] = constant.Results[0]
	}
	terminator := body.Last()
	body.Ops = nil
	body.Append(append(right, terminator)...)
	return changed.Function()
}

// WithPlainConstants returns the program with arith.constant for each tosa.const, which every release spells alike.
func (o Outlined) WithPlainConstants() Outlined {
	m := o.module.Clone()
	for op := range m.Symbols()[o.name].Walk() {
		if op.Name == "tosa.const" {
			name := dialect.ConstantAttr(op)
			value := op.Attr(name)
			op.RemoveAttr(name)
			op.Rename("arith.constant")
			op.SetAttr("value", value)
		}
	}
	return Outlined{m, o.name}
}
