// Package eval runs a program as it was written, by the documented meaning of its
// ops, and checks each op's preconditions on the way. Nothing is lowered or folded, so no
// pass can hide a fault or add one. Each dialect has one table, in a file of its name.
//
// Every scalar carries a mark. Poison and unspecified contents are a fault only once they
// are printed, branched on, or used as an index, a size or a divisor. A number that the rules
// leave open carries a worst-case bound, which can refute an output. To allow one takes a witness:
// samples, which are runs that make other legal choices. An op without a rule makes unknown
// what depends on it, and the run then ends as [Unknown], never with a guess.
package eval

import (
	"context"

	"mlir-reduce-diff/mlirtext"
)

// Options says how to run a module.
type Options struct {
	Entry       string // "main" if empty
	PrintResult bool   // print the entry's result as the runner does with -entry-point-result
	MaxSteps    int64  // 0 is a default worth a second or two
	// Release is the MLIR release that printed the module, which some numbers in attributes depend on. It may be 0.
	Release int
	// Reassociation, if not empty, names a pass option that lets vector.reduction combine floats in any order.
	Reassociation string
	// Relaxed, if not empty, names a compiler that treats floats as if they had contract, arcp and afn, and may flush subnormals.
	Relaxed string
	// IndexBits is the width of index, 64 if it is 0. OtherIndexBits, if not 0, is one that is as right.
	IndexBits, OtherIndexBits int
	// Samples asks for the further runs without which hardly any difference is [Legal].
	Samples bool
	// Speculation is for IR in which a pass may have hoisted an op that has no effect. If that breaks a precondition, it only gives poison.
	Speculation bool
}

// Status is how a run ended.
type Status int

// The ways in which a run ends.
const (
	Unknown Status = iota // no fault was found, but not all was checked; see [Result.Reason]
	Clean                 // the entry function returned, and every op that ran was checked
	Faulty                // see [Result.Fault]
	Aborted               // one of the program's own assertions failed
)

// Result is the outcome of a run.
type Result struct {
	Status Status
	Fault  *Fault
	Reason string // if Unknown or Aborted
	// UncheckedPromise, if not empty, is one that the program may have broken, so that nothing it does is the compiler's fault.
	UncheckedPromise string
	// Output is one of the outputs that the rules allow, if [Result.Predicts]. A memref's address is "ADDR".
	// After a fault it is what was printed up to there.
	Output string
	Steps  int64

	predictions  []prediction
	paths        paths
	samples      [][]line
	openness     openness
	finished     bool
	uncheckedOps map[string]bool
}

// Fault is the first undefined behaviour of a run.
type Fault struct {
	Kind Kind
	Op   *mlirtext.Op
	// What reads on from the op's name, and has the values and the rule.
	What string
	// Use is set if the op only made a bad value, which User then has "printed", "branched on" and so on.
	Use  string
	User *mlirtext.Op
	// Numbers holds the sizes, indices and other integers that What names.
	Numbers []int
	Loop    *mlirtext.Op // whose iterations race, or nil
	// Wrapped is the op's result as an attribute, with numbers and sizes that wrap around in place of bad ones. It may be empty.
	Wrapped string
}

// Kind is a class of undefined behaviour.
type Kind string

// The kinds of fault.
const (
	Shift         Kind = "shift"
	Division      Kind = "division"
	Overflow      Kind = "overflow"
	Cast          Kind = "cast"
	OutOfBounds   Kind = "out-of-bounds"
	Size          Kind = "size" // one that is negative, or is not what a type or another operand says
	Step          Kind = "step"
	Race          Kind = "race"
	Overlap       Kind = "overlap"
	UseAfterFree  Kind = "use-after-free"
	DoubleFree    Kind = "double-free"
	InvalidFree   Kind = "invalid-free"
	ReadOnly      Kind = "read-only"
	Uninitialised Kind = "uninitialised"
	Poison        Kind = "poison"
	Misaligned    Kind = "misaligned"
	Unreachable   Kind = "unreachable"
	Signature     Kind = "signature" // a function of the runner is declared with a type that it does not have
)

// rule carries out an op, and stops the run if a precondition is broken.
type rule func(*node)

// In a table, a key lists the ops that share a rule.
type table = map[string]rule

var rules = map[string]rule{}

// Rules run regions, which looks rules up, so the index can only be filled here.
func init() {
	for _, t := range []table{
		affineOps, approximatedOps, arithOps, bufferizationOps, builtinOps, complexOps, controlOps, emitcOps, emitcStatements, floatOps,
		linalgOps, linalgLayoutOps, mathOps, memrefOps, memrefViewOps, promiseOps, scfOps, spirvOps, spirvExtendedOps, spirvStructureOps,
		stablehloOps, stablehloLayoutOps, stablehloReductionOps,
		tensorOps, tosaOps, tosaFloatOps, tosaImageOps, tosaLayoutOps, tosaReductionOps, tosaShapeOps, vectorOps, vectorMemoryOps,
	} {
		addTo(rules, t)
	}
}

// Run runs a module in generic form with its aliases inlined. It never panics, does not change m, and is safe to call concurrently.
func Run(ctx context.Context, m *mlirtext.Module, opts Options) Result {
	first := newMachine(ctx, m, opts)
	result := first.runToEnd()
	if first.finished && len(result.predictions) > 0 {
		result = withOtherPaths(ctx, m, first, result)
	}
	if result.Status != Faulty && !result.Predicts() {
		result.openness = opennessOf(m, first.atLimit, first.started)
	}
	if opts.Samples && result.MayBeSampled() {
		takeSamples(ctx, m, first, func(sample *machine) { result.addSample(string(sample.output)) })
	}
	if opts.OtherIndexBits != 0 && result.Status == Clean {
		opts.IndexBits, opts.OtherIndexBits = opts.OtherIndexBits, 0
		return withOtherWidth(result, Run(ctx, m, opts), opts.IndexBits)
	}
	return result
}

// Finishes reports whether the run has got to the end, with no fault and no promise unchecked. Some ops may have had no rule.
func (r Result) Finishes() bool { return r.Status == Clean || r.Status == Unknown && r.finished }

// MayBeSampled reports whether [Options.Samples] would add anything: the run gets to the end, and the rules allow more than one output.
func (r Result) MayBeSampled() bool {
	return r.paths.rule != "" || r.finished && len(r.predictions) > 0 && r.predictions[0].hasOpen
}
