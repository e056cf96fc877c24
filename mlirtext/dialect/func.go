package dialect

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

var funcOps = map[string]facts{
	"func.func": {traits: Function, optional: []string{"arg_attrs", "res_attrs"}},
	"func.call": {traits: Call | Effect, writes: func(o *op) []*value {
		// An unranked memref is on its way to the runner, which only prints it.
		return slices.DeleteFunc(slices.Clone(o.Operands), func(v *value) bool {
			shape, _ := v.Type.Shaped()
			return shape.Unranked
		})
	}},
	"func.return":        {traits: Return},
	"func.call_indirect": {traits: Effect},
}

// IsDeclaration reports whether op, which may be nil, is a function without a body.
func IsDeclaration(op *mlirtext.Op) bool {
	return op != nil && len(op.Regions) == 1 && len(op.Regions[0].Blocks) == 0
}

func functionSlots(function *op, calls []*op) []Slot {
	if slices.ContainsFunc(calls, func(call *op) bool { return !Is(call, Call) }) {
		return nil
	}
	removed := func() {
		function.RemoveAttr("arg_attrs")
		function.RemoveAttr("res_attrs")
		refreshSignature(function)
	}
	var slots []Slot
	for i, arg := range function.Regions[0].Blocks[0].Args {
		s := Slot{Values: []*value{arg}, removed: removed}
		for _, call := range calls {
			s.Sources = append(s.Sources, Operand{call, i})
		}
		slots = append(slots, s)
	}
	returns := returnsOf(function)
	for i := 0; len(returns) > 0 && i < len(returns[0].Operands); i++ {
		s := Slot{removed: removed}
		for _, call := range calls {
			s.Values = append(s.Values, call.Results[i])
		}
		for _, exit := range returns {
			s.Sources = append(s.Sources, Operand{exit, i})
		}
		slots = append(slots, s)
	}
	return slots
}

func returnsOf(function *op) []*op {
	var returns []*op
	for b := range function.Blocks() {
		if last := b.Last(); last != nil && Is(last, Return) {
			returns = append(returns, last)
		}
	}
	return returns
}

// refreshSignatures makes each function's type agree with its body.
func refreshSignatures(m *mlirtext.Module) {
	for _, o := range m.Top().Ops {
		if Is(o, Function) && !IsDeclaration(o) {
			refreshSignature(o)
		}
	}
}

func refreshSignature(function *op) {
	_, results, _ := mlirtext.Type(function.Attr("function_type")).Function()
	if returns := returnsOf(function); len(returns) > 0 {
		results = typesOf(returns[0].Operands)
	}
	function.SetAttr("function_type", string(mlirtext.FunctionType(typesOf(function.Regions[0].Blocks[0].Args), results)))
}

func typesOf(values []*value) []mlirtext.Type {
	types := make([]mlirtext.Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}
