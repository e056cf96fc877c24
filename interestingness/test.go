// Package interestingness answers the reducer's one question: does this
// candidate still show the bug? [Diagnose] finds out what a program shows under
// two commands, and [Differential] is the test for that. [Script] is the test
// for a program of the user's.
//
// Running and judging are kept apart. The sides in internal/side run programs
// and know nothing of bugs; the symptoms in internal/symptom judge what was
// seen and start no process. This package only passes work between them.
package interestingness

import (
	"context"
	"sync"

	"github.com/sourcegraph/conc/pool"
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
	return untilWin(ctx, 1, len(programs), func(ctx context.Context, i int) (Verdict, error) {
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

// untilWin judges candidates in order, some at a time, up to the first that is
// interesting. Work on later ones is cancelled and never shows in the verdicts,
// which therefore do not depend on the number of workers.
func untilWin(ctx context.Context, workers, count int, judge func(context.Context, int) (Verdict, error)) ([]Verdict, error) {
	verdicts, errs := make([]Verdict, count), make([]error, count)
	var mu sync.Mutex
	var cancels []context.CancelFunc
	last := count - 1 // the last candidate that matters
	tasks := pool.New().WithMaxGoroutines(workers)
	for i := 0; ; i++ {
		mu.Lock()
		if i > last {
			mu.Unlock()
			break
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		cancels = append(cancels, cancel)
		mu.Unlock()
		tasks.Go(func() {
			if errs[i] = ctx.Err(); errs[i] == nil {
				verdicts[i], errs[i] = judge(ctx, i)
			}
			if verdicts[i].Wins() || errs[i] != nil {
				mu.Lock()
				defer mu.Unlock()
				last = min(last, i)
				for _, cancel := range cancels[i+1:] {
					cancel()
				}
			}
		})
	}
	tasks.Wait()
	if last < 0 {
		return nil, nil
	}
	clear(verdicts[last+1:])
	return verdicts, errs[last]
}
