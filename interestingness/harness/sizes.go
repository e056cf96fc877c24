package harness

import (
	"context"
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// This file works out dynamic sizes and integer arguments from how the function uses them. It runs the
// function, and where an op finds that two sizes disagree or an index is too large, it tries one for the other.

const (
	usualSize   = 4
	largestSize = 1 << 12
)

// unknown is a dynamic dimension of a parameter, or an integer parameter itself.
type unknown struct{ parameter, dim int }

const itself = -1

func (s *subject) unknowns() (all []unknown) {
	for i, p := range s.parameters {
		if p.isInteger() && p.scalar.Bits > 1 {
			all = append(all, unknown{i, itself})
		}
		for dim, size := range p.shape.Dims {
			if size == mlirtext.Dynamic {
				all = append(all, unknown{i, dim})
			}
		}
	}
	return all
}

// setOf returns a set in which the unknowns have some values, and all else is tame.
func (g *generator) setOf(unknowns []unknown, values []int) set {
	s := make(set, len(g.parameters))
	for i, p := range g.parameters {
		s[i].sizes = p.sizes(func(dim int) int { return values[slices.Index(unknowns, unknown{i, dim})] })
		if at := slices.Index(unknowns, unknown{i, itself}); at >= 0 {
			s[i].data = p.scalar.FromInt(int64(values[at]))
		} else {
			s[i].data = g.data(p, s[i].sizes, tame)
		}
	}
	return s
}

// starts returns first guesses: equal sizes with integers that are indices, counts or rise, and then sizes that all differ.
func starts(unknowns []unknown) (guesses [][]int) {
	for _, guess := range []struct{ size, integer func(i int) int }{
		{func(int) int { return usualSize }, func(i int) int { return 1 + i%(usualSize-1) }},
		{func(int) int { return usualSize }, func(int) int { return usualSize }},
		{func(i int) int { return 2 + i }, func(int) int { return 1 }},
		{func(int) int { return 4 * usualSize }, func(int) int { return 0 }},
		{func(int) int { return 1 }, func(int) int { return 1 }},
	} {
		values := make([]int, len(unknowns))
		for i, u := range unknowns {
			values[i] = guess.size(i)
			if u.dim == itself {
				values[i] = guess.integer(i)
			}
		}
		guesses = append(guesses, values)
	}
	return guesses
}

// fitSizes returns a few sets on which no fault was found. If there are none, the failure is the one that came latest.
func (g *generator) fitSizes(ctx context.Context) (fitting []trial, failure trial) {
	const enough, mostRuns = 3, 400
	type guess struct {
		values   []int
		progress int // of the guess that it comes from
	}
	order := map[*mlirtext.Op]int{}
	for _, top := range g.ops {
		for op := range top.Walk() {
			order[op] = len(order) + 1
		}
	}
	unknowns, seen, furthest := g.unknowns(), map[string]bool{}, -1
	var queue []guess
	for _, values := range starts(unknowns) {
		queue = append(queue, guess{values, len(order) + 1})
	}
	wantsMore := func() bool { return len(fitting) < enough && len(seen) < mostRuns }
	for len(queue) > 0 && wantsMore() && g.hasStepsLeft() && ctx.Err() == nil {
		next := queue[0]
		queue = queue[1:]
		if seen[fmt.Sprint(next.values)] || len(fitting) > 0 && next.progress <= len(order) {
			continue
		}
		seen[fmt.Sprint(next.values)] = true
		t := g.try(ctx, g.setOf(unknowns, next.values))
		if !t.undefined() {
			fitting = append(fitting, t)
			continue
		}
		progress := 0
		if t.Fault != nil {
			progress = order[t.Fault.Op]
			for _, values := range mended(unknowns, next.values, t.Fault) {
				queue = append(queue, guess{values, progress})
			}
			slices.SortStableFunc(queue, func(a, b guess) int { return b.progress - a.progress })
		}
		if progress > furthest {
			furthest, failure = progress, t
		}
	}
	return fitting, failure
}

// mended returns guesses in which unknowns that have one of a fault's numbers get another, or room for it.
func mended(unknowns []unknown, values []int, fault *eval.Fault) (guesses [][]int) {
	wanted := slices.Clone(fault.Numbers)
	if fault.Kind == eval.OutOfBounds && len(wanted) > 0 {
		largest := slices.Max(wanted)
		wanted = []int{2*largest + 2, largest + 1, 0, 1}
	}
	for _, together := range []bool{true, false} {
		for _, to := range wanted {
			for i, from := range values {
				isSize := 0 < to && to <= largestSize || to == 0 && unknowns[i].dim == itself
				if to == from || !isSize || !slices.Contains(fault.Numbers, from) {
					continue
				}
				guess := slices.Clone(values)
				for j := range guess {
					if j == i || together && guess[j] == from && (unknowns[j].dim == itself) == (unknowns[i].dim == itself) {
						guess[j] = to
					}
				}
				guesses = append(guesses, guess)
			}
		}
	}
	return guesses
}

// resized returns a set in which the dynamic sizes of one value, and perhaps the integers too, have another.
func (g *generator) resized(s set) set {
	unknowns := g.unknowns()
	values, sizes := make([]int, len(unknowns)), []int{}
	for i, u := range unknowns {
		if u.dim == itself {
			values[i] = int(g.parameters[u.parameter].scalar.ToInt(s[u.parameter].data))
		} else {
			values[i] = s[u.parameter].sizes[u.dim]
			sizes = append(sizes, values[i])
		}
	}
	if len(sizes) == 0 {
		return s
	}
	from := sizes[g.IntN(len(sizes))]
	to := 1 + g.IntN(3*usualSize)
	integersToo := g.IntN(2) == 0
	if len(g.integers) > 0 && g.IntN(3) == 0 {
		to = int(min(max(g.integers[g.IntN(len(g.integers))]+g.Int64N(3)-1, 1), 128))
	}
	for i, u := range unknowns {
		if values[i] == from && (u.dim != itself || integersToo) {
			values[i] = to
		}
	}
	return g.setOf(unknowns, values)
}
