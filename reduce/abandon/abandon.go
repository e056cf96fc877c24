// Package abandon bounds the reading of an input, which cannot be stopped: it is a read from a pipe or a library's parser.
// It is no library API, and may change.
package abandon

import (
	"context"
	"errors"
	"time"

	"github.com/sourcegraph/conc/panics"
)

// ErrOutOfTime is the cause with which a context of [Within] ends.
var ErrOutOfTime = errors.New("--max-time ran out while the input was being read")

// Within returns a context that ends after a budget, unless that is zero.
func Within(ctx context.Context, budget time.Duration) (context.Context, context.CancelFunc) {
	if budget == 0 {
		return context.WithCancel(ctx)
	}
	const least = time.Second // so that a tiny budget ends the job, with a verdict, and not the reading
	return context.WithTimeoutCause(ctx, max(budget, least), ErrOutOfTime)
}

// OnCancel returns what some work returns, or the cause as soon as ctx ends. The work then runs on unseen, so it must change nothing.
func OnCancel[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value T
	var err error
	var caught panics.Catcher
	done := make(chan struct{})
	go func() {
		defer close(done)
		caught.Try(func() { value, err = work() })
	}()
	select {
	case <-done:
		caught.Repanic()
		return value, err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}
