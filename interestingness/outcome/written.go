package outcome

import (
	"cmp"
	"regexp"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Written is what a program means as it was written, by the rules of its dialects.
type Written struct {
	eval.Result
	Fault *sanitize.Fault // with the name and the position of the program's own op
	// UnwrittenReads is set if the program cannot be run so. See [dialect.UnwrittenReads].
	UnwrittenReads []string
	// Listing is set unless outputs are those of MLIR's runner.
	Listing *Listing
	// Imported says that its dialect has no rules, and this is the run of what the compiler makes of it in its first phase.
	Imported bool
}

// WrittenOf returns what a run as written has found. At gives the place of an op in the user's text.
func WrittenOf(result eval.Result, at func(*mlirtext.Op) mlirtext.Position) Written {
	w := Written{Result: result}
	if f := result.Fault; f != nil {
		w.Fault = &sanitize.Fault{Kind: sanitize.FaultKind(f.Kind), Op: f.Op.Name, What: f.What, At: at(f.Op), Use: f.Use}
		if f.User != nil {
			w.Fault.UseAt = at(f.User)
		}
		w.Result.Fault = nil // it holds on to the module
	}
	return w
}

// Clean reports whether the program was checked to its end, and breaks no rule.
func (w Written) Clean() bool { return w.Status == eval.Clean }

// Accepts reports whether the program is known to be allowed to print some text.
func (w Written) Accepts(output string) bool { return w.Judge(output) == eval.Legal }

// Refuses reports whether the program is known not to be allowed to print some text.
func (w Written) Refuses(output string) bool { return w.Judge(output) == eval.Illegal }

// Clears reports whether a fault in lowered code must be the doing of a pass.
// The rules do not speak of the alignment that a lowering gives to vectors in memory.
func (w Written) Clears(fault *sanitize.Fault) bool {
	return fault != nil && fault.Kind != sanitize.Misaligned && w.Vouches(fault.Source)
}

// Culpability says whose doing undefined behaviour is.
type Culpability int

// The answers of [Outcome.Culpability].
const (
	NotKnown Culpability = iota
	ProgramsFault
	LoweringsFault
)

// Culpability judges the side's first fault. One in lowered code is the program's only if its op has the very same precondition.
func (o Outcome) Culpability() Culpability {
	switch fault := cmp.Or(o.Written.Fault, o.Interpreted.Fault, o.Reference.Fault); {
	case fault == nil:
		return NotKnown
	case o.Written.Clears(fault):
		return LoweringsFault
	case fault == o.Written.Fault, lowersAsItIs(fault.Source) && !o.Written.Clean() && o.Reference.Status != sanitize.Clean:
		return ProgramsFault
	}
	return NotKnown
}

var oneToOne = regexp.MustCompile(`^(llvm\..*|(arith|index)\.(add|sub|mul|div|rem|shl|shr|fpto)[a-z]*|ub\.poison|` +
	`memref\.(alloc|alloca|dealloc|load|store)|affine\.(load|store))$`)

// lowersAsItIs reports whether an op becomes the one instruction or call that means the same.
func lowersAsItIs(op string) bool { return oneToOne.MatchString(op) }
