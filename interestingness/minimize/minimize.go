// Package minimize shortens lists under a test that takes many trials at once for little more than one.
// It is no library API, and may change.
package minimize

import "slices"

// List returns a sublist that passes the test, without the items that it can do without.
// Passes judges some trials; the whole list is taken to pass.
//
// Each round takes two calls. The first finds the items that can go one at a time. The second
// drops the first two of those, the first three, and so on, and the longest such run that passes goes.
func List[T any](items []T, passes func(trials [][]T) ([]bool, error)) ([]T, error) {
	for len(items) > 0 {
		var trials [][]T
		for i := range items {
			trials = append(trials, without(items, []int{i}))
		}
		passed, err := passes(trials)
		if err != nil {
			return items, err
		}
		var spare []int
		trials = nil
		for i := range items {
			if passed[i] {
				spare = append(spare, i)
				trials = append(trials, without(items, spare))
			}
		}
		if len(spare) == 0 {
			break
		}
		best := 0 // the first alone is known to pass
		if len(spare) > 1 {
			if passed, err = passes(trials[1:]); err != nil {
				return items, err
			}
			for i, ok := range passed {
				if ok {
					best = i + 1
				}
			}
		}
		// What could not go alone seldom can once others have gone, so it is only tried again in a round that is needed anyway.
		items = trials[best]
		if best == len(trials)-1 {
			break
		}
	}
	return items, nil
}

func without[T any](items []T, indices []int) []T {
	var kept []T
	for i, item := range items {
		if !slices.Contains(indices, i) {
			kept = append(kept, item)
		}
	}
	return kept
}
