package dialect

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// The functions of this file make, are or serve entries of facts.derive.

// deriveEach sets each dimension of the result from the same of the first operand.
func (s *Shapes) deriveEach(o *op, size func(i, operandSize int) int) bool {
	for i, operandSize := range s.sizes(o.Operands[0]) {
		if !s.set(o.Results[0], i, size(i, operandSize)) {
			return false
		}
	}
	return true
}

func deriveConcat(attr string) func(*Shapes, *op) bool {
	return func(s *Shapes, o *op) bool {
		axis, total := intsAttr(o, attr)[0], 0
		for _, v := range o.Operands {
			total += s.sizes(v)[axis]
		}
		return s.set(o.Results[0], axis, total)
	}
}

func deriveReshape(s *Shapes, o *op) bool {
	all := make([]int, len(s.shapes[o.Results[0]].Dims))
	for i := range all {
		all[i] = i
	}
	return s.spread(o.Results[0], all, mlirtext.Shaped{Dims: s.sizes(o.Operands[0])}.Count())
}

// spread sizes some dimensions of a value so that they hold count elements.
func (s *Shapes) spread(v *value, dims []int, count int) bool {
	for _, dim := range slices.Backward(dims) {
		size := s.sizes(v)[dim]
		for size > 1 && count%size != 0 {
			size--
		}
		if size < 1 || !s.set(v, dim, size) {
			return false
		}
		count /= size
	}
	return count == 1
}

// fit shrinks and moves a slice until it lies inside the whole.
func (s *Shapes) fit(whole, part *value, offsets []int) bool {
	for i, room := range s.sizes(whole) {
		size := min(s.sizes(part)[i], room)
		if !s.set(part, i, size) {
			return false
		}
		offsets[i] = min(offsets[i], room-size)
	}
	return true
}
