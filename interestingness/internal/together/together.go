// Package together runs a few tasks at once.
package together

import (
	"context"

	"github.com/sourcegraph/conc/pool"
)

// Task is work that ends early when its context does.
type Task = func(context.Context) error

// Run returns the first error of some tasks, which cancels the others.
func Run(ctx context.Context, tasks ...Task) error {
	group := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError()
	for _, task := range tasks {
		group.Go(task)
	}
	return group.Wait()
}

// AtMost is [Run] with only so many tasks at a time.
func AtMost(ctx context.Context, workers int, tasks ...Task) error {
	group := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError().WithMaxGoroutines(workers)
	for _, task := range tasks {
		group.Go(task)
	}
	return group.Wait()
}
