package interestingness

import (
	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/internal/symptom"
	"mlir-reduce-diff/interestingness/pipeline"
)

// Tolerance says how far apart two printed numbers may be and still count as
// the same. The zero value asks for the same text, so that -0 differs from 0.
type Tolerance struct{ Relative, Absolute float64 }

// Differ reports whether two outputs differ in more than addresses and layout.
func (t Tolerance) Differ(a, b string) bool { return outcome.Tolerance(t).Differ(a, b) }

// WithinRounding reports whether two outputs differ at most in the last digits
// of floats or in the sign of NaNs.
func WithinRounding(a, b string) bool { return outcome.WithinRounding(a, b) }

// MaskAddresses replaces the addresses in a runner's output, which change on every run.
func MaskAddresses(output string) string { return outcome.MaskAddresses(output) }

// Signature says in what way a tool or a program broke.
type Signature = outcome.Signature

// SameCrash reports whether two runs broke in the same way and at the same place.
// Unless one build made both, offsets and line numbers do not count.
func SameCrash(a, b Signature, oneBuild bool) bool {
	if oneBuild {
		return symptom.SameCrash(a, b)
	}
	return symptom.SameCrashAcrossBuilds(a, b)
}

// SameFailure reports whether two runs of one build failed with the same crash or the same error.
func SameFailure(a, b pipeline.Outcome) bool {
	if a.Broke() || b.Broke() {
		return a.Broke() == b.Broke() && symptom.SameCrash(outcome.SignatureOf(a), outcome.SignatureOf(b))
	}
	return !a.OK() && !b.OK() && Diagnostic(a.Stderr) == Diagnostic(b.Stderr)
}

// Difference sums up how the numbers of two outputs differ.
type Difference = outcome.Difference

// Compare returns how two outputs differ. It reports false if they do not, or in more than their numbers.
func Compare(baseline, variant string) (Difference, bool) { return outcome.Compare(baseline, variant) }

// FirstDifference returns the first words in which two outputs differ. One is "" if its output ends there.
func FirstDifference(a, b string) (string, string) { return outcome.FirstDifference(a, b) }
