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
	return func(s *Shapes, o *op) bool { return s.deriveJoined(o.Operands, intsAttr(o, attr)[0], o.Results[0]) }
}

func (s *Shapes) deriveJoined(parts []*value, axis int, result *value) bool {
	total := 0
	for _, v := range parts {
		total += s.sizes(v)[axis]
	}
	return s.set(result, axis, total)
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

// follow gives a dimension of a result a size, unless that is the one it has. It is then still free to follow something else.
func (s *Shapes) follow(result *value, dim, size int) bool {
	return s.sizes(result)[dim] == size || s.set(result, dim, size)
}

// fitStrided shrinks and moves a strided slice of one dimension until it lies inside the whole, and returns where it starts.
// What was less than the whole stays so if it can, since a slice that takes all is folded away.
func (s *Shapes) fitStrided(whole, part Dim, start, stride int) (int, bool) {
	room, size := s.sizes(whole.Value)[whole.Index], s.sizes(part.Value)[part.Index]
	if room == mlirtext.Dynamic || size == mlirtext.Dynamic {
		return start, true
	}
	most := (room-1)/stride + 1
	if _, isSet := s.resized[s.class(part)]; !isSet && stride == 1 && s.Size(part) < s.Size(whole) {
		most = max(room-1, 1)
	}
	size = min(size, most)
	return max(0, min(start, room-1-(size-1)*stride)), s.follow(part.Value, part.Index, size)
}

// confineIndices clamps the numbers of a constant, so that they are indices into a dimension that has shrunk.
func (s *Shapes) confineIndices(indices *value, into Dim) {
	size := s.sizes(into.Value)[into.Index]
	if size == s.Size(into) || !isConstant(indices) {
		return
	}
	attr := ConstantAttr(indices.Def)
	c, err := mlirtext.ParseConstant(indices.Def.Attr(attr))
	scalar, _ := c.Type.Element().Scalar()
	if err != nil || scalar.Float {
		return
	}
	var data []byte
	for _, element := range c.Elements() {
		data = append(data, scalar.FromInt(max(min(scalar.ToInt(element), int64(size-1)), int64(-size)))...)
	}
	c.Data = data
	indices.Def.SetAttr(attr, c.String())
}
