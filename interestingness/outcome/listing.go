package outcome

import (
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// Listing says that a runner lists a function's results in a way of its own, so that only their numbers can be held against the rules.
type Listing struct {
	Tolerance output.Tolerance
	// Exact says that the compiler has to compute and print those numbers as the rules do. If not, they refute nothing.
	Exact bool
}

// Judge says whether the program may print an output.
func (w Written) Judge(printed string) eval.Legality {
	if w.Listing == nil {
		return w.Result.Judge(printed)
	}
	if !w.Clean() || !w.Predicts() {
		return eval.Undecided
	}
	if !w.Listing.Tolerance.Differ(output.Numbers(w.Output), output.Numbers(printed)) {
		return eval.Legal
	}
	if respelled, ok := output.WithNumbers(w.Output, printed); ok && w.Listing.Exact {
		if legality, _ := w.Result.Compare(w.Output, respelled); legality == eval.Illegal {
			return eval.Illegal
		}
	}
	return eval.Undecided
}

// Compare says whether the rules allow two outputs to differ where they do, and which rules those are.
func (w Written) Compare(a, b string) (eval.Legality, []string) {
	if w.Listing != nil {
		return eval.Result{}.Compare(a, b) // the tolerance stands for the rules
	}
	return w.Result.Compare(a, b)
}

// MayBeSampled reports whether runs with other legal choices could tell more.
func (w Written) MayBeSampled() bool { return w.Listing == nil && w.Result.MayBeSampled() }

// OutputLike returns what the program prints as written, laid out as a runner has printed it.
func (w Written) OutputLike(printed string) string {
	if w.Listing == nil {
		return w.Output
	}
	if respelled, ok := output.WithNumbers(printed, w.Output); ok {
		return respelled
	}
	return w.Output
}
