package together

import (
	"context"
	"sync"

	"github.com/sourcegraph/conc/pool"
)

// UntilWin judges candidates in order, some at a time, up to the first that wins. Work on later ones
// is cancelled and their verdicts are zero, so the verdicts do not depend on the number of workers.
func UntilWin[V interface{ Wins() bool }](
	ctx context.Context, workers, count int, judge func(context.Context, int) (V, error),
) ([]V, error) {
	verdicts, errs := make([]V, count), make([]error, count)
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
			errs[i] = ctx.Err()
			if errs[i] == nil {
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
