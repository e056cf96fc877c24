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
	// NeedsImport says that the program is in a dialect that has rules only once the compiler has imported it.
	NeedsImport bool
}

// Refutes reports whether the rules can be held against a listing.
func (w Written) Refutes() bool {
	return w.Finishes() && w.Predicts() && w.Listing != nil && w.Listing.Exact
}

// respelled returns a listing in the layout of the run as written. It reports false if the rules say nothing of it.
func (w Written) respelled(listing string) (string, bool) {
	if !w.Refutes() {
		return "", false
	}
	return output.WithNumbers(w.Output, listing)
}

// Judge says whether the program may print an output.
func (w Written) Judge(printed string) eval.Legality {
	if w.Listing == nil {
		return w.Result.Judge(printed)
	}
	if w.Clean() && w.Predicts() && !w.Listing.Tolerance.Differ(w.OutputLike(printed), printed) {
		return eval.Legal
	}
	if respelled, ok := w.respelled(printed); ok {
		legality, _ := w.Result.Compare(w.Output, respelled)
		return legality
	}
	return eval.Undecided
}

// Compare says whether the rules allow two outputs to differ where they do, and which rules those are.
func (w Written) Compare(a, b string) (eval.Legality, []string) {
	if w.Listing == nil {
		return w.Result.Compare(a, b)
	}
	first, isKnown := w.respelled(a)
	if second, isKnownToo := w.respelled(b); isKnown && isKnownToo {
		return w.Result.Compare(first, second)
	}
	unscaled := w.Listing.Tolerance
	unscaled.Scaled = false
	if !unscaled.Differ(a, b) {
		return eval.Undecided, []string{"such small numbers may be what is left of larger ones that were rounded"}
	}
	return eval.Illegal, nil // the tolerance stands for the rules
}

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
