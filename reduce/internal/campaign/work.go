package campaign

import (
	"sync"
	"time"

	"github.com/sourcegraph/conc/pool"
)

// Each works on some inputs at a time, and returns what became of them in their order, and the names of those that an
// interruption has left, for which work returns an error. Progress is told of each that is done, one call at a time.
func Each[T any](
	inputs []Input, jobs int, work func(Input) (result T, reused bool, err error), progress func(result T, reused bool, done int),
) (results []T, left []string) {
	var mu sync.Mutex
	done := map[string]T{}
	// More inputs at once than jobs would only spend their budgets on waiting.
	workers := pool.New().WithMaxGoroutines(jobs)
	for _, in := range inputs {
		workers.Go(func() {
			result, reused, err := work(in)
			if err != nil {
				return
			}
			mu.Lock()
			defer mu.Unlock()
			done[in.Name] = result
			progress(result, reused, len(done))
		})
	}
	workers.Wait()
	for _, in := range inputs {
		if result, ok := done[in.Name]; ok {
			results = append(results, result)
		} else {
			left = append(left, in.Name)
		}
	}
	return results, left
}

// MoreTime reports whether an earlier run was out of time after some seconds, and the budget is now larger. Zero is no limit for either.
func MoreTime(ranOutOf float64, budget time.Duration) bool {
	return ranOutOf > 0 && (budget == 0 || budget.Seconds() > ranOutOf)
}
