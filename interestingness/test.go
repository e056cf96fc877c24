// Package interestingness answers the reducer's one question: does this
// candidate still show the bug? Package differential is the test for two commands,
// and package script the one for a program of the user's.
package interestingness

import (
	"context"

	"mlir-reduce-diff/interestingness/internal/together"
)

// Verdict is a test's answer for one candidate.
type Verdict int

// The verdicts.
const (
	// Untested is for candidates after an interesting one. A test whose
	// candidates are expensive may leave any of those, and only those, untested.
	Untested Verdict = iota
	Uninteresting
	Invalid     // uninteresting, because it does not parse or verify
	Interesting // as far as shortcuts can tell
	Confirmed   // interesting, with no shortcut taken
)

// Wins reports whether the verdict is Interesting or Confirmed.
func (v Verdict) Wins() bool { return v >= Interesting }

// Test judges candidates, which are the texts of programs.
type Test interface {
	// Check returns a verdict for each program. The most promising come first.
	// It may use shortcuts that are sometimes wrong.
	Check(ctx context.Context, programs []string) ([]Verdict, error)
	// Confirm says whether a program is interesting, without shortcuts. After
	// it has said no, Check should take more care.
	Confirm(ctx context.Context, program string) (bool, error)
}

// Func is a [Test] that calls a function on one program after another.
type Func func(ctx context.Context, program string) (bool, error)

// Check implements [Test].
func (f Func) Check(ctx context.Context, programs []string) ([]Verdict, error) {
	return together.UntilWin(ctx, 1, len(programs), func(ctx context.Context, i int) (Verdict, error) {
		ok, err := f(ctx, programs[i])
		return certainly(ok), err
	})
}

// Confirm implements [Test].
func (f Func) Confirm(ctx context.Context, program string) (bool, error) { return f(ctx, program) }

func certainly(interesting bool) Verdict {
	if interesting {
		return Confirmed
	}
	return Uninteresting
}
