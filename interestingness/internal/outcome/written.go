package outcome

import (
	"slices"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Written is what a program means as it was written, by the rules of its dialects.
type Written struct {
	eval.Result
	Fault *sanitize.Fault // with the name and the position of the program's own op
	// UnwrittenReads is set if the program cannot be run so. See [dialect.UnwrittenReads].
	UnwrittenReads []string
}

// Clean reports whether the program was checked to its end, and breaks no rule.
func (w Written) Clean() bool { return w.Status == eval.Clean }

// Accepts reports whether the program is known to be allowed to print some text.
func (w Written) Accepts(output string) bool {
	legality, _ := w.Compare(w.Output, output)
	return w.Predicts() && legality == eval.Legal
}

// Refuses reports whether the program is known not to be allowed to print some text.
func (w Written) Refuses(output string) bool {
	legality, _ := w.Compare(w.Output, output)
	return w.Predicts() && legality == eval.Illegal
}

// onlyOnceLowered lists the faults that the rules of the dialects do not speak of, so that a clean program may still be their cause.
var onlyOnceLowered = []sanitize.FaultKind{sanitize.Misaligned, sanitize.Overlap, sanitize.Unreachable}

// Clears reports whether a fault in lowered code must be the doing of a pass.
func (w Written) Clears(fault *sanitize.Fault) bool {
	return w.Clean() && fault != nil && !slices.Contains(onlyOnceLowered, fault.Kind)
}
