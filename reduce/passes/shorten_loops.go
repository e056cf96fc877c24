package passes

import (
	"context"
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// shortenLoops cuts the bounds of very long loops, since until then each candidate takes as long to run as the input.
func shortenLoops(p *program, e *edits) {
	const long = 10_000
	var loops, constants []*op
	for _, o := range p.ops {
		if lower, upper, ok := dialect.LoopBounds(o); ok && upper-lower >= long {
			loops = append(loops, o)
		}
		for _, bounds := range dialect.OperandBounds(o) {
			for _, v := range p.sources(bounds.Upper, map[*value]bool{}) {
				if ints, _ := dialect.ConstantInts(v); len(ints) == 1 && ints[0] >= long && !slices.Contains(constants, v.Def) {
					constants = append(constants, v.Def)
				}
			}
		}
	}
	if !p.runs || len(loops)+len(constants) == 0 || p.endsSoon(10*long) {
		return
	}
	// What is left over when a loop is unrolled or tiled often matters, so some bounds keep their remainder.
	for i, shorter := range []func(n int) int{
		func(int) int { return 1 }, func(int) int { return 3 }, func(n int) int { return 8 + n%8 }, func(n int) int { return 128 + n%64 },
		func(n int) int { return 2048 + n%1024 }, func(n int) int { return n / 64 },
	} {
		e.add(fmt.Sprint(i), func(d *draft) bool {
			for _, original := range loops {
				if loop := d.Op(original); loop != nil {
					lower, upper, _ := dialect.LoopBounds(loop)
					dialect.SetLoopBounds(loop, lower, lower+shorter(upper-lower))
				}
			}
			for _, original := range constants {
				if o := d.Op(original); o != nil {
					ints, _ := dialect.ConstantInts(o.Results[0])
					scalar, _ := o.Results[0].Type.Scalar()
					o.SetAttr(dialect.ConstantAttr(o),
						mlirtext.Constant{Type: o.Results[0].Type, Data: scalar.FromInt(int64(shorter(ints[0])))}.String())
				}
			}
			return true
		})
	}
}

// endsSoon reports whether the program is known to take no more than some steps. A large number need not make a loop long.
func (p *program) endsSoon(steps int64) bool {
	return eval.Run(context.Background(), p.Module, eval.Options{Entry: p.entry, MaxSteps: steps}).Status == eval.Clean
}

// sources returns the constants that a scalar is computed from, also by way of calls.
func (p *program) sources(v *value, seen map[*value]bool) (constants []*value) {
	if _, scalar := v.Type.Scalar(); seen[v] || !scalar {
		return nil
	}
	var from []*value
	switch seen[v] = true; {
	case isConstant(v):
		return []*value{v}
	case v.Def != nil:
		from = v.Def.Operands
	case dialect.Is(v.Owner.Parent.Parent, dialect.Function) && v.Owner == v.Owner.Parent.Blocks[0]:
		for _, call := range p.ops {
			if dialect.Is(call, dialect.Call) && p.symbols[call.FirstReference()] == v.Owner.Parent.Parent {
				from = append(from, call.Operands[slices.Index(v.Owner.Args, v)])
			}
		}
	}
	for _, operand := range from {
		constants = append(constants, p.sources(operand, seen)...)
	}
	return constants
}
