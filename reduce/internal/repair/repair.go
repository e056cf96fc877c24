// Package repair takes the undefined behaviour out of a program and keeps as much of the
// rest as it can, so that a real bug beside the fault can still show.
package repair

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce"
)

// The faults that one attempt takes out of a program, and the steps that its runs take together.
const mostFaults, mostSteps = 200, 60_000_000

// way takes one fault out of a draft. Op is the fault's own op, or one around it if that could not be mended.
type way func(d *reduce.Draft, op *mlirtext.Op, fault *eval.Fault) bool

// Attempts yields a module in generic form without its faults, once for each way of taking them out that
// works. First, if not nil, is a fault of the module that running it as written does not find.
func Attempts(ctx context.Context, m *mlirtext.Module, first *eval.Fault, opts eval.Options) iter.Seq[*mlirtext.Module] {
	m.AssignIDs()
	return func(yield func(*mlirtext.Module) bool) {
		// A constant may be folded into both sides, and a call may be in the way of the pass.
		for _, mend := range []way{confining(replacing(asConstant)), replacing(asConstant), replacing(asCall), cutAway} {
			if mended := mendAll(ctx, m, first, opts, mend); mended != nil && !yield(mended) {
				return
			}
		}
	}
}

func mendAll(ctx context.Context, m *mlirtext.Module, fault *eval.Fault, opts eval.Options, mend way) *mlirtext.Module {
	for faults, steps := 0, int64(0); faults < mostFaults && steps < mostSteps; faults++ {
		if fault == nil {
			run := eval.Run(ctx, m, opts)
			fault, steps = run.Fault, steps+run.Steps
			if fault == nil {
				return m
			}
		}
		var mended *mlirtext.Module
		for op := fault.Op; mended == nil; op = op.ParentOp() {
			if op == nil || dialect.Is(op, dialect.Function) {
				return nil
			}
			mended = reduce.Apply(m, func(d *reduce.Draft) bool { return mend(d, d.Op(op), fault) })
		}
		m, fault = mended, nil
		m.AssignIDs()
	}
	return nil
}

// cutAway removes the op that relies on a bad value, or else the op itself, with all that needs it.
func cutAway(d *reduce.Draft, op *mlirtext.Op, fault *eval.Fault) bool {
	if fault.User != nil && op.ID == fault.Op.ID {
		op = d.Op(fault.User)
	}
	d.Erase(op)
	return !dialect.EndsBlock(op)
}

// confining returns the way that keeps a faulty access or a racing loop, since the bug may need what flows through it.
func confining(otherwise way) way {
	tried := map[string]bool{}
	return func(d *reduce.Draft, op *mlirtext.Op, fault *eval.Fault) bool {
		change, target := dialect.Confine, op
		if fault.Kind == eval.Race && fault.Loop != nil {
			change, target = dialect.RunOnce, d.Op(fault.Loop)
		}
		// A fault that comes back was not mended this way.
		key := fmt.Sprint(op.Name, op.Pos, fault.Kind)
		if !tried[key] && op.ID == fault.Op.ID && (fault.Kind == eval.OutOfBounds || fault.Kind == eval.Race) {
			if before, ok := change(target); ok {
				tried[key] = true
				d.InsertBefore(target, before...)
				return true
			}
		}
		return otherwise(d, op, fault)
	}
}

// replacing returns the way that takes a broken promise off an op, or puts constants in place of its results.
func replacing(place func(d *reduce.Draft, before, constant *mlirtext.Op) *mlirtext.Value) way {
	return func(d *reduce.Draft, op *mlirtext.Op, fault *eval.Fault) bool {
		own := op.ID == fault.Op.ID
		if own && (fault.Kind == eval.Overflow || fault.Kind == eval.Poison) && dialect.DropPromises(op) {
			return true
		}
		for _, result := range op.Results {
			attr, ok := ones(result.Type)
			switch shape, _ := result.Type.Shaped(); {
			case !ok: // what needs it goes too
			case shape.Kind == "memref":
				if dialect.Is(op, dialect.Allocates|dialect.ReadsGlobal) && fault.Kind == eval.Uninitialised {
					d.Replace(result, asGlobal(d, op, result.Type, attr))
				}
			case own && fault.Wrapped != "":
				attr = fault.Wrapped
				fallthrough
			default:
				d.Replace(result, place(d, op, build.Constant(result.Type, attr)))
			}
		}
		d.Erase(op)
		return !dialect.EndsBlock(op)
	}
}

// ones returns the attribute of a value of a type whose elements are 1, which no divisor, step or shift minds.
func ones(t mlirtext.Type) (string, bool) {
	scalar, ok := t.Element().Scalar()
	if shape, shaped := t.Shaped(); shaped {
		ok = ok && shape.Static() && shape.Extra == ""
		if shape.Kind == "memref" {
			shape.Kind = "tensor"
		}
		t = shape.Type()
	}
	if !ok || scalar.Unsigned || strings.HasPrefix(string(t), "si") {
		return "", false
	}
	return mlirtext.Constant{Type: t, Data: scalar.FromInt(1)}.String(), true
}

func asConstant(d *reduce.Draft, before, constant *mlirtext.Op) *mlirtext.Value {
	d.InsertBefore(before, constant)
	return constant.Results[0]
}

func asCall(d *reduce.Draft, before, constant *mlirtext.Op) *mlirtext.Value {
	t := constant.Results[0].Type
	if shape, _ := t.Shaped(); shape.Kind == "tensor" { // bufferization lets the caller write to a constant that is returned
		return asConstant(d, before, constant)
	}
	name := freshSymbol(d)
	function := build.Function(name, nil, []mlirtext.Type{t}).SetAttr("sym_visibility", `"private"`)
	function.AddRegion().Append(constant, build.Return(constant.Results[0]))
	d.Top().Insert(0, function)
	return asConstant(d, before, build.Call(name, nil, t))
}

func asGlobal(d *reduce.Draft, before *mlirtext.Op, t mlirtext.Type, attr string) *mlirtext.Value {
	name := freshSymbol(d)
	d.Top().Insert(0, build.Global(name, t, attr))
	return asConstant(d, before, build.GetGlobal(name, t))
}

func freshSymbol(d *reduce.Draft) string {
	name := "value"
	for i, taken := 2, d.Symbols(); taken[name] != nil; i++ {
		name = fmt.Sprint("value", i)
	}
	return name
}
