package eval

import (
	"iter"
	"math"
	"slices"
)

var scfOps = table{
	"scf.for": forLoop, "scf.while": whileLoop, "scf.parallel": parallelFor, "scf.forall": forAll,
	"scf.if":             func(n *node) { n.set(n.m.run(n.regions[truth(n.intArg(0, branchedOn) == 0)])...) },
	"scf.execute_region": func(n *node) { n.set(n.m.run(n.regions[0])...) },
	"scf.index_switch": func(n *node) {
		n.set(n.m.run(n.regions[1+slices.Index(n.ints("cases"), n.intArg(0, branchedOn))])...)
	},
	// scf.forall reads its operands.
	"tensor.parallel_insert_slice": func(*node) {},
}

func checkStep(n *node, step int) {
	if step <= 0 {
		n.fail(Step, "has the step %d, but a step must be positive", step)
	}
}

func forLoop(n *node) {
	bounds := n.intArgs(0, 3, branchedOn)
	greatest := int(n.from.greatest())
	if n.HasAttr("unsignedCmp") {
		for i := range bounds {
			bounds[i] = int(uint64(bounds[i]) & n.from.mask())
			if bounds[i] < 0 {
				n.cannotFollow("scf.for is not followed beyond 2^63")
			}
		}
		greatest = int(min(n.from.mask(), math.MaxInt64))
	}
	n.set(iterate(n, bounds[0], bounds[1], bounds[2], greatest, n.from, n.argsFrom(3))...)
}

// iterate runs the body of a sequential loop, and returns the values that it carries.
func iterate(n *node, lower, upper, step, greatest int, t number, carried []value) []value {
	checkStep(n, step)
	args := append([]value{{}}, carried...)
	for i := lower; i < upper; i += step {
		args[0] = t.intValue(i)
		copy(args[1:], n.m.runScope(n.regions[0], args...))
		if i > greatest-step {
			n.cannotFollow("the induction variable of %s overflows, on which its documentation is silent", n.Name)
		}
	}
	return args[1:]
}

func whileLoop(n *node) {
	for args := n.argsFrom(0); ; {
		before := n.regions[0]
		results := n.m.run(before, args...)
		if before[0].last().defined(results[0].cell, branchedOn).bits == 0 {
			n.set(results[1:]...)
			return
		}
		args = n.m.run(n.regions[1], results[1:]...)
	}
}

// eachInParallel runs a loop's body at each point of a grid, with some more arguments, and passes on what it yields.
func eachInParallel(n *node, order func(trips []int) iter.Seq[[]int], lower, upper, steps []int, more []value, yielded func([]value)) {
	trips, args := make([]int, len(steps)), slices.Concat(make([]value, len(steps)), more)
	for i, step := range steps {
		checkStep(n, step)
		if span := upper[i] - lower[i]; upper[i] > lower[i] && (span < 0 || upper[i] > math.MaxInt64-step) {
			n.cannotFollow("the induction variable of %s overflows, on which its documentation is silent", n.Name)
		} else if upper[i] > lower[i] {
			trips[i] = int(ceilDiv(int64(span), int64(step)))
		}
	}
	if s := n.m.sample; s != nil && holds(n.Op, isAtomic) && s.departs() {
		order = backwards
	}
	n.inParallel(false, func(next func(int)) {
		iteration := 0
		for index := range order(trips) {
			next(iteration)
			iteration++
			for i, at := range index {
				args[i] = n.m.index.intValue(lower[i] + at*steps[i])
			}
			yielded(n.m.runScope(n.regions[0], args...))
		}
	})
}

func parallelFor(n *node) {
	_, rank := n.segment(0)
	results, reduce := n.argsFrom(3*rank), n.regions[0][0].last()
	terms := make([][]value, len(results))
	eachInParallel(n, positions, n.intArgs(0, rank, branchedOn), n.intArgs(rank, rank, branchedOn),
		n.intArgs(2*rank, rank, branchedOn), nil, func(yielded []value) {
			for i, v := range yielded {
				terms[i] = append(terms[i], v)
			}
		})
	for i := range results {
		t := n.m.numberOf(n.Results[i].Type)
		results[i] = reduceInAnyOrder(n, t, results[i], terms[i], func(a, b value) value { return n.m.run(reduce.regions[i], a, b)[0] })
	}
	n.set(results...)
}

// reduceInAnyOrder folds some terms. It also does so backwards and from the right, which shows most reductions that depend on the order.
func reduceInAnyOrder(n *node, t number, start value, terms []value, combine func(a, b value) value) value {
	if len(terms) == 0 {
		return start
	}
	if s := n.m.sample; s != nil && s.contrary {
		slices.Reverse(terms)
	} else if s != nil {
		s.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
	}
	forward := start
	backward := start
	fromRight := terms[len(terms)-1]
	effects := n.m.effects
	n.inAnyOrder(func() {
		for i := range terms {
			forward, backward = combine(forward, terms[i]), combine(backward, terms[len(terms)-1-i])
		}
		for _, term := range slices.Backward(append([]value{start}, terms[:len(terms)-1]...)) {
			fromRight = combine(term, fromRight)
		}
	})
	if n.m.effects != effects {
		n.cannotFollow("a reduction of %s stores or prints, and how often is not fixed", n.Name)
	}
	explained := func(other value) bool {
		if other.bits == forward.bits || forward.mark.class() != loose {
			return other.bits == forward.bits
		}
		return n.m.looseNumber(forward.cell, t).judge(other.bits, nil, 0) != Illegal
	}
	if forward.array == nil && !t.isComplex() && (!explained(backward) || !explained(fromRight)) {
		forward.cell = n.anything(forward.cell, "%s may reduce in any order, and this reduction depends on that")
	}
	return forward
}

func forAll(n *node) {
	next := 0
	lower := n.mixed("staticLowerBound", &next, branchedOn)
	upper := n.mixed("staticUpperBound", &next, branchedOn)
	steps := n.mixed("staticStep", &next, branchedOn)
	shared, body := n.argsFrom(next), n.regions[0][0]
	copies := func() []value {
		tensors := make([]value, len(shared))
		for i, v := range shared {
			tensors[i] = n.m.copyOf(v.array).value()
		}
		return tensors
	}
	// The iterations share one buffer, so to each an element that an earlier one has written is poison.
	racy := n.poisoned(Race, "lets an iteration read an element of its shared_outs that another writes, but a data race is undefined")
	run := func(order func(trips []int) iter.Seq[[]int]) []value {
		results, seen := copies(), copies()
		eachInParallel(n, order, lower, upper, steps, seen, func([]value) {
			var written []*array
			for _, insert := range body.last().regions[0][0].nodes {
				into := slices.Index(body.Args, insert.Operands[1]) - len(steps)
				view := insert.sliceByAttributes(results[into].array, 2, insert.Operands[0])
				insert.overwrite(view, insert.arg(0).array, insert.from)
				written = append(written, &array{
					buffer:  seen[into].buffer,
					shape:   view.shape,
					strides: view.strides,
					offset:  view.offset,
					width:   1,
				})
			}
			for _, view := range written {
				view.assign(n.filled(view.shape, racy))
			}
		})
		return results
	}
	effects := n.m.effects
	results := run(positions)
	if n.m.effects == effects && len(shared) > 0 {
		for i, other := range run(backwards) {
			for j, c := range other.cells {
				if c.mark == racy.mark {
					results[i].cells[j] = c
				}
			}
		}
	}
	n.set(results...)
}

// backwards is [positions] from the last to the first.
func backwards(shape []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		mirrored := make([]int, len(shape))
		for index := range positions(shape) {
			for i, at := range index {
				mirrored[i] = shape[i] - 1 - at
			}
			if !yield(mirrored) {
				return
			}
		}
	}
}
