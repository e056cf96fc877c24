package dialect

import "slices"

var scfOps = map[string]facts{
	"scf.for": {
		traits: Sequential, nonzero: []int{2},
		entry:   func(o *op, _ func(int) *value) []*value { return slices.Concat(o.Operands[:1], o.Operands[3:]) },
		carried: func(o *op) []Slot { return loopSlots(o, 3) },
		bounds: func(o *op, arg int) (lower, upper, step int, ok bool) {
			lower, upper, step, ok = constantBounds(o.Operands[0], o.Operands[1], o.Operands[2])
			return lower, upper, step, ok && arg == 0
		},
	},
	"scf.if":                              {traits: Sequential | OptionalElse, carried: branchSlots},
	"scf.index_switch scf.execute_region": {traits: Sequential, carried: branchSlots},
	"scf.while": {
		traits:  Sequential | TestsFirst,
		entry:   func(o *op, _ func(int) *value) []*value { return o.Operands },
		carried: whileSlots,
	},
	"scf.parallel": {
		traits: Sequential | parallel,
		entry: func(o *op, _ func(int) *value) []*value {
			lowerBounds, _ := segment(o, 0)
			return lowerBounds
		},
		bounds: func(o *op, arg int) (lower, upper, step int, ok bool) {
			count := len(entryBlock(o, 0).Args)
			return constantBounds(o.Operands[arg], o.Operands[count+arg], o.Operands[2*count+arg])
		},
	},
}

func constantBounds(lowerValue, upperValue, stepValue *value) (lower, upper, step int, ok bool) {
	var numbers []int
	for _, v := range []*value{lowerValue, upperValue, stepValue} {
		ints, _ := ConstantInts(v)
		numbers = append(numbers, ints...)
		if len(ints) != 1 {
			return 0, 0, 0, false
		}
	}
	return numbers[0], numbers[1], numbers[2], true
}

// whileSlots describes what goes into the condition, and then what comes out of it.
func whileSlots(o *op) []Slot {
	before, after := entryBlock(o, 0), entryBlock(o, 1)
	var slots []Slot
	for i, arg := range before.Args {
		slots = append(slots, Slot{Values: []*value{arg}, Sources: []Operand{{o, i}, {after.Last(), i}}, StandIn: o.Operands[i]})
	}
	for i, result := range o.Results {
		slots = append(slots, Slot{Values: []*value{result, after.Args[i]}, Sources: []Operand{{before.Last(), 1 + i}}})
	}
	return slots
}
