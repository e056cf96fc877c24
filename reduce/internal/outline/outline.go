// Package outline moves some ops of a program into a function of their own, whose arguments are what they
// take from the rest. A pass can then be given that function alone, and the rest can call what it makes of it.
package outline

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
)

// place is where an op goes.
type place int

const (
	inside place = iota
	beforeCall
	afterCall
)

// Plan says where each op goes that stands directly in one function of a module. It is not changed once it is made.
type Plan struct {
	module *mlirtext.Module
	host   string
	places []place
}

// Plans returns a plan for each function of one block, with all of its ops inside. The module is in generic form.
func Plans(m *mlirtext.Module) (plans []Plan) {
	m = m.Clone()
	for _, op := range m.Top().Ops {
		if op.Name == "func.func" && len(op.Regions[0].Blocks) == 1 {
			hoistOpaqueValues(op)
			plans = append(plans, Plan{m, op.Symbol(), make([]place, len(bodyOf(op).Ops)-1)})
		}
	}
	return plans
}

func bodyOf(function *mlirtext.Op) *mlirtext.Block { return function.Regions[0].Blocks[0] }

func isConstant(op *mlirtext.Op) bool { return op != nil && dialect.ConstantAttr(op) != "" }

// hoistOpaqueValues moves the ops that only hide a number from the compiler out of any loops, so that they can become arguments.
func hoistOpaqueValues(function *mlirtext.Op) {
	body := bodyOf(function)
	for _, op := range slices.Collect(function.Walk()) {
		hidesConstant := op.Name == "llvm.freeze" && isConstant(op.Operands[0].Def)
		if op.Parent == body || op.Name != "index.sizeof" && !hidesConstant {
			continue
		}
		op.Parent.Ops = slices.DeleteFunc(op.Parent.Ops, func(other *mlirtext.Op) bool { return other == op })
		body.Insert(0, op)
		if hidesConstant {
			constant := op.Operands[0].Def.Clone(map[*mlirtext.Value]*mlirtext.Value{})
			op.Operands[0] = constant.Results[0]
			body.Insert(0, constant)
		}
	}
}

func (p Plan) body() *mlirtext.Block { return bodyOf(p.module.Symbols()[p.host]) }

// takenBy returns the values that an op, or any nested in it, has from outside itself.
func takenBy(op *mlirtext.Op) (values []*mlirtext.Value) {
	for inner := range op.Walk() {
		for _, v := range inner.Operands {
			if v.Block() == op.Parent && !slices.Contains(values, v) {
				values = append(values, v)
			}
		}
	}
	return values
}

// Move names one op and the side of the call that it would go to.
type Move struct {
	op int
	to place
}

// Moves returns those that keep each value defined before its uses. Whether one keeps the program's meaning is for a run to show.
func (p Plan) Moves() (moves []Move) {
	ops := p.body().Ops
	isInside := func(op *mlirtext.Op) bool {
		i := slices.Index(ops[:len(p.places)], op)
		return i >= 0 && p.places[i] == inside && !isConstant(op)
	}
	usedInside := map[*mlirtext.Op]bool{}
	for i, op := range slices.Backward(ops) {
		if !isInside(op) {
			continue
		}
		if !usedInside[op] {
			moves = append(moves, Move{i, afterCall})
		}
		for _, v := range takenBy(op) {
			usedInside[v.Def] = true
		}
	}
	for i, op := range ops {
		if isInside(op) && !slices.ContainsFunc(takenBy(op), func(v *mlirtext.Value) bool { return isInside(v.Def) }) {
			moves = append(moves, Move{i, beforeCall})
		}
	}
	return moves
}

// With returns the plan after a move.
func (p Plan) With(move Move) Plan {
	p.places = slices.Clone(p.places)
	p.places[move.op] = move.to
	return p
}

// Outline carries the plan out. The new function gets a name, which the module must not have yet.
func (p Plan) Outline(name string) Outlined {
	m := p.module.Clone()
	body := bodyOf(m.Symbols()[p.host])
	parts := map[place][]*mlirtext.Op{}
	for i, at := range p.places {
		if isConstant(body.Ops[i]) {
			at = beforeCall // the function gets copies
		}
		parts[at] = append(parts[at], body.Ops[i])
	}
	rest := slices.Concat(parts[afterCall], []*mlirtext.Op{body.Last()})
	function, arguments, results := functionOf(name, parts[inside], rest)
	call := build.Call(name, arguments, build.TypesOf(results)...)
	for _, op := range rest {
		replaceUses(op, results, call.Results)
	}
	body.Ops = nil
	body.Append(slices.Concat(parts[beforeCall], []*mlirtext.Op{call}, rest)...)
	m.Top().Append(function)
	return Outlined{m, name}
}

// functionOf returns a function with copies of some ops, the values that it must be called with, and those that it returns for later ops.
func functionOf(name string, ops, later []*mlirtext.Op) (function *mlirtext.Op, arguments, results []*mlirtext.Value) {
	var constants []*mlirtext.Op
	for _, op := range ops {
		for _, v := range takenBy(op) {
			switch {
			case slices.Contains(ops, v.Def), slices.Contains(constants, v.Def), slices.Contains(arguments, v):
			case isConstant(v.Def):
				constants = append(constants, v.Def)
			default:
				arguments = append(arguments, v)
			}
		}
	}
	for _, op := range later {
		for _, v := range takenBy(op) {
			if slices.Contains(ops, v.Def) && !slices.Contains(results, v) {
				results = append(results, v)
			}
		}
	}
	function = build.Function(name, build.TypesOf(arguments), build.TypesOf(results))
	body := function.AddRegion(build.TypesOf(arguments)...)
	copies := map[*mlirtext.Value]*mlirtext.Value{}
	for i, v := range arguments {
		copies[v] = body.Args[i]
	}
	for _, op := range slices.Concat(constants, ops, []*mlirtext.Op{build.Return(results...)}) {
		body.Append(op.Clone(copies))
	}
	return function, arguments, results
}

func replaceUses(op *mlirtext.Op, old, by []*mlirtext.Value) {
	for inner := range op.Walk() {
		for i, v := range inner.Operands {
			if j := slices.Index(old, v); j >= 0 {
				inner.Operands[i] = by[j]
			}
		}
	}
}

// FreeName returns a name like the one given that no symbol of the module has.
func (p Plan) FreeName(like string) string {
	name := like
	for i := 2; p.module.Symbols()[name] != nil; i++ {
		name = fmt.Sprint(like, "_", i)
	}
	return name
}
