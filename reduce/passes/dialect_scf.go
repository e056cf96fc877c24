package passes

import "slices"

var scfOps = map[string]knowledge{
	"scf.for": {
		traits: sequential, nonzero: []int{2},
		entry:   func(o *op, _ *builder) []*value { return slices.Concat(o.Operands[:1], o.Operands[3:]) },
		carried: func(o *op) []slot { return loopSlots(o, 3) },
		bounds: func(o *op, arg int) (lower, upper, step int, ok bool) {
			lower, upper, step, ok = constantBounds(o.Operands[0], o.Operands[1], o.Operands[2])
			return lower, upper, step, ok && arg == 0
		},
	},
	"scf.if scf.index_switch scf.execute_region": {traits: sequential, carried: branchSlots},
	"scf.while": {
		traits:  sequential,
		entry:   func(o *op, _ *builder) []*value { return o.Operands },
		carried: whileSlots,
	},
	"scf.parallel": {
		traits: sequential | parallel,
		entry: func(o *op, _ *builder) []*value {
			lowerBounds, _ := segment(o, 0)
			return lowerBounds
		},
		bounds: func(o *op, arg int) (lower, upper, step int, ok bool) {
			count := len(onlyBlock(o, 0).Args)
			return constantBounds(o.Operands[arg], o.Operands[count+arg], o.Operands[2*count+arg])
		},
	},
}

func constantBounds(lowerValue, upperValue, stepValue *value) (lower, upper, step int, ok bool) {
	var numbers []int
	for _, v := range []*value{lowerValue, upperValue, stepValue} {
		ints, _ := intsOf(v)
		if numbers = append(numbers, ints...); len(ints) != 1 {
			return 0, 0, 0, false
		}
	}
	return numbers[0], numbers[1], numbers[2], true
}

// loopSlots describes the iter_args of a loop whose initial values start at an operand.
func loopSlots(o *op, firstInit int) []slot {
	body := onlyBlock(o, 0)
	var slots []slot
	for i, result := range o.Results {
		slots = append(slots, slot{
			values:  []*value{result, body.Args[1+i]},
			sources: []source{{o, firstInit + i}, {body.Last(), i}},
			standIn: o.Operands[firstInit+i],
		})
	}
	return slots
}

// branchSlots describes the results of an op whose regions each yield them.
func branchSlots(o *op) []slot {
	var slots []slot
	for i, result := range o.Results {
		s := slot{values: []*value{result}}
		for b := range o.Blocks() {
			if len(b.Last().Successors) == 0 {
				s.sources = append(s.sources, source{b.Last(), i})
			}
		}
		slots = append(slots, s)
	}
	return slots
}

// whileSlots describes what goes into the condition, and then what comes out of it.
func whileSlots(o *op) []slot {
	before, after := onlyBlock(o, 0), onlyBlock(o, 1)
	var slots []slot
	for i, arg := range before.Args {
		slots = append(slots, slot{values: []*value{arg}, sources: []source{{o, i}, {after.Last(), i}}, standIn: o.Operands[i]})
	}
	for i, result := range o.Results {
		slots = append(slots, slot{values: []*value{result, after.Args[i]}, sources: []source{{before.Last(), 1 + i}}})
	}
	return slots
}
