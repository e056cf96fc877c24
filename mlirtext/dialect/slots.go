package dialect

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// Slot is one position in a list that is passed along: an iter_arg, the result
// of an if, or an argument or result of a function or a block.
type Slot struct {
	Values  []*mlirtext.Value // where it comes out
	Sources []Operand         // where it goes in
	StandIn *mlirtext.Value   // what could take the place of Values, if anything

	removed func() // brings attributes up to date
}

// Operand is one operand of an op.
type Operand struct {
	Op    *mlirtext.Op
	Index int
}

// Slots describes what op passes along, between its regions, its blocks or its
// callers and itself. For a function it calls users, to list the ops that refer to it.
func Slots(op *mlirtext.Op, users func(function *mlirtext.Op) []*mlirtext.Op) []Slot {
	if op.Custom() {
		return nil
	}
	var slots []Slot
	if known := named(op); known.carried != nil {
		slots = known.carried(op)
	} else if known.traits&Function != 0 && !IsDeclaration(op) {
		slots = functionSlots(op, users(op))
	}
	for _, region := range op.Regions {
		slots = append(slots, blockSlots(region)...)
	}
	return slots
}

// Remove takes the slot's values and sources out of their ops and blocks. The
// caller replaces the uses of the values, and must list other slots anew.
func (s Slot) Remove() {
	for _, v := range s.Values {
		isV := func(other *value) bool { return other == v }
		if v.Def != nil {
			v.Def.Results = slices.DeleteFunc(v.Def.Results, isV)
		} else {
			v.Owner.Args = slices.DeleteFunc(v.Owner.Args, isV)
		}
	}
	for _, from := range slices.Backward(s.Sources) {
		removeOperand(from.Op, from.Index)
	}
	if s.removed != nil {
		s.removed()
	}
}

func blockSlots(region *mlirtext.Region) []Slot {
	if len(region.Blocks) < 2 {
		return nil
	}
	// For each block, the first operand that each branch to it passes.
	firsts, opaque := map[*mlirtext.Block][]Operand{}, map[*mlirtext.Block]bool{}
	for _, b := range region.Blocks {
		if branch := b.Last(); branch != nil {
			for i, target := range branch.Successors {
				first, ok := SuccessorOperands(branch, i)
				firsts[target] = append(firsts[target], Operand{branch, first})
				opaque[target] = opaque[target] || !ok
			}
		}
	}
	var slots []Slot
	for _, b := range region.Blocks[1:] {
		if opaque[b] {
			continue
		}
		for i, arg := range b.Args {
			s := Slot{Values: []*value{arg}}
			for _, first := range firsts[b] {
				s.Sources = append(s.Sources, Operand{first.Op, first.Index + i})
			}
			if len(s.Sources) == 1 {
				s.StandIn = s.Sources[0].Op.Operands[s.Sources[0].Index]
			}
			slots = append(slots, s)
		}
	}
	return slots
}

// loopSlots describes the iter_args of a loop whose initial values start at an operand.
func loopSlots(o *op, firstInit int) []Slot {
	body := entryBlock(o, 0)
	var slots []Slot
	for i, result := range o.Results {
		slots = append(slots, Slot{
			Values:  []*value{result, body.Args[1+i]},
			Sources: []Operand{{o, firstInit + i}, {body.Last(), i}},
			StandIn: o.Operands[firstInit+i],
		})
	}
	return slots
}

// branchSlots describes the results of an op whose regions each yield them.
func branchSlots(o *op) []Slot {
	var slots []Slot
	for i, result := range o.Results {
		s := Slot{Values: []*value{result}}
		for b := range o.Blocks() {
			if len(b.Last().Successors) == 0 {
				s.Sources = append(s.Sources, Operand{b.Last(), i})
			}
		}
		slots = append(slots, s)
	}
	return slots
}
