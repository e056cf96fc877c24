// Package passes holds the reduction passes, one file for each kind of edit.
// What they know about ops they ask of package [mlir-reduce-diff/mlirtext/dialect].
package passes

import (
	"context"
	"fmt"
	"math"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
)

// Config is what the reduction passes may use besides the module. The zero value will do.
type Config struct {
	// Entry is the function that is run, if the test runs the program.
	Entry string
	// Dialects names dialects that the test can lower, besides those in the program.
	Dialects []string
	// Batched says that the test only compiles, and that a small candidate costs it next to nothing.
	Batched bool
	// Observe runs programs on both sides and records the calls of probes.
	Observe func(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error)
	// Blind says that Observe sees only the baseline, so that each cut is a guess.
	Blind bool
	// Independent is told the ops at which the input's two sides diverge, if there are several.
	Independent func(ops []string)
	// Transform returns what each of some MLIR passes makes of a program, in generic form, or "".
	Transform func(ctx context.Context, program string, passes ...string) ([]string, error)
}

// How many edits of a reduction pass go into one candidate. Each structural edit walks the whole module.
const (
	anyNumber  = math.MaxInt32
	structural = 64
)

// All returns every reduction pass, for one reduction.
func All(config Config) []reduce.Pass {
	o := &observer{Config: config}
	local := func(list func(*program, *edits)) func(context.Context, *mlirtext.Module) ([]reduce.Edit, error) {
		return func(_ context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
			var e edits
			list(o.program(m), &e)
			return e, nil
		}
	}
	return []reduce.Pass{
		{Name: "shorten-loops", Description: "cut the bounds of very long loops",
			Edits: local(shortenLoops), Expensive: true, Delay: 0.1},
		{Name: "cut", Description: "keep only the ops where the two sides diverge, fed by the values that were observed",
			Edits: o.cuts, Expensive: true, Delay: 0.1},
		{Name: "isolate-ops", Description: "keep one op, alone or with its producers, in a function that is never run",
			Edits: local(isolateOps), Expensive: true, Delay: 0.1},
		{Name: "remove-ops", Description: "remove ops, prints, functions and globals, with what needs them and what they leave unused",
			Edits: local(removeOps), Together: anyNumber},
		{Name: "observed-values", Description: "replace a value by the constant that the baseline computes",
			Edits: o.observedValues, Together: anyNumber, Expensive: true},
		{Name: "return-earlier", Description: "have a function that is never run return an earlier value",
			Edits: local(returnEarlier)},
		{Name: "use-arguments", Description: "replace a value by a new argument of a function that is never run, and merge its arguments",
			Edits: local(useArguments), Together: anyNumber},
		{Name: "forward-operands", Description: "replace a value by an operand of its op",
			Edits: local(forwardOperands), Together: anyNumber},
		{Name: "inline-regions", Description: "replace an if by one branch, a loop by its body, and a while by an if",
			Edits: local(inlineRegions), Together: structural},
		{Name: "constant-values", Description: "replace a value by 1, 0 or the cheapest opaque value",
			Edits: local(constantValues), Together: anyNumber},
		{Name: "drop-values", Description: "drop results, iter_args, inputs, and arguments of blocks and functions",
			Edits: local(dropValues), Together: structural},
		{Name: "fold-branches", Description: "make a branch go one way or to one block, and remove, skip and merge blocks",
			Edits: local(foldBranches), Together: structural},
		{Name: "inline-calls", Description: "replace a call by the body of its function",
			Edits: local(inlineCalls)},
		{Name: "print-earlier", Description: "print an earlier value, one element, or what is stored, in place of the output",
			Edits: local(printEarlier), Delay: 2},
		{Name: "reuse-values", Description: "merge constants and buffers, and use a value that is already in scope",
			Edits: local(reuseValues), Together: anyNumber, Delay: 2},
		{Name: "fold-operands", Description: "move constant indices, offsets and padding into the attributes of their ops",
			Edits: local(foldOperands), Together: structural, Delay: 2},
		{Name: "pairs", Description: "replace a constant by an induction variable or a doubling, and change types and data to suit",
			Edits: local(pairs), Delay: 4},
		{Name: "hoist-ops", Description: "move an op out of the loop or if around it",
			Edits: local(hoistOps), Together: anyNumber, Delay: 4},
		{Name: "shrink-shapes", Description: "shrink dimensions that are tied together, with their constants and attributes",
			Edits: local(shrinkShapes), Delay: 2, Alternatives: true},
		{Name: "drop-unit-dims", Description: "drop dimensions of size 1",
			Edits: local(dropUnitDims), Together: structural, Delay: 4},
		{Name: "simplify-affine", Description: "simplify affine maps and loop bounds",
			Edits: local(simplifyAffine), Together: structural, Delay: 4},
		{Name: "simplify-constants", Description: "make constants splats, 0, 1 or smaller numbers, and resources dense",
			Edits: local(simplifyConstants), Together: anyNumber, Delay: 4, Alternatives: true},
		{Name: "simplify-types", Description: "use one plain element type in place of several",
			Edits: local(simplifyTypes), Delay: 4},
		{Name: "drop-attributes", Description: "drop optional attributes and their entries, locations and unused aliases",
			Edits: local(dropAttributes), Together: anyNumber, Delay: 4},
		{Name: "large-resources", Description: "make a dense_resource that has stayed large a dense constant",
			Edits: local(inlineLargeResources), Last: true},
		{Name: "print-ranked", Description: "print an array without a cast, by the runner's function for its rank",
			Edits: local(printRanked), Together: structural, Last: true},
		{Name: "toolchain", Description: "try the toolchain's own -canonicalize, -cse, -inline and -symbol-dce",
			Edits: config.toolchainEdits, Expensive: true, Last: true},
	}
}

// Short names for the types that every reduction pass speaks of.
type (
	op    = mlirtext.Op
	value = mlirtext.Value
	block = mlirtext.Block
	draft = reduce.Draft
)

// edits collects a reduction pass's edits.
type edits []reduce.Edit

func (e *edits) add(key string, apply func(*draft) bool) {
	*e = append(*e, reduce.Edit{Key: key, Apply: apply})
}

// onOp adds an edit of one op, which is given the draft's copy if that is still there.
func (e *edits) onOp(original *op, variant string, apply func(*draft, *op) bool) {
	e.add(fmt.Sprint(original.ID, " ", variant), func(d *draft) bool {
		o := d.Op(original)
		return o != nil && apply(d, o)
	})
}

// restructure is onOp for an edit that looks beyond its op, and so needs earlier edits carried out.
func (e *edits) restructure(original *op, variant string, apply func(*draft, *op) bool) {
	e.add(fmt.Sprint(original.ID, " ", variant), func(d *draft) bool {
		if d.Op(original) == nil {
			return false
		}
		d.Flush()
		o := d.Op(original)
		return o != nil && apply(d, o)
	})
}

// onValue is onOp for a value.
func (e *edits) onValue(original *value, variant string, apply func(*draft, *value) bool) {
	e.add(fmt.Sprint(original.ID, " ", variant), func(d *draft) bool {
		v := d.Value(original)
		return v != nil && apply(d, v)
	})
}
