package passes

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
)

// dimension is one dimension of one value.
type dimension struct {
	value *value
	index int
}

// dimensions sorts a module's dimensions into classes that must have one size, and gives classes new sizes.
type dimensions struct {
	draft   *draft
	shapes  map[*value]mlirtext.Shaped // of the ranked values
	values  []*value                   // the same, in text order
	parent  map[dimension]dimension
	pinned  []*value
	resized map[dimension]window // by class
}

// window is the part of a dimension that is kept.
type window struct{ start, size int }

func newDimensions(m *mlirtext.Module) *dimensions {
	s := &dimensions{shapes: map[*value]mlirtext.Shaped{}, parent: map[dimension]dimension{}, resized: map[dimension]window{}}
	for o := range m.Ops() {
		for v := range o.Values() {
			if shape, ok := v.Type.Shaped(); ok && !shape.Unranked {
				s.shapes[v], s.values = shape, append(s.values, v)
				if shape.Extra != "" || shape.Scalable != nil {
					s.pinned = append(s.pinned, v)
				}
			}
		}
	}
	symbols, globals := symbolsOf(m), map[string]*value{}
	for o := range m.Ops() {
		switch known := about(o); {
		case known.tie != nil:
			known.tie(s, o)
		case o.Name == "memref.get_global":
			if first := globals[referenced(o)]; first != nil {
				s.tiePositions(first, o.Results[0])
			}
			globals[referenced(o)] = o.Results[0]
		case o.Name == "func.call":
			s.tieCall(o, symbols[referenced(o)])
		case known.traits&positional != 0:
			s.tiePositions(slices.Concat(o.Results, o.Operands)...)
		case o.Name == "func.func" || o.Name == "func.return":
		case reduce.Terminates(o):
			s.tieEqual(slices.AppendSeq(slices.Clone(o.Operands), o.ParentOp().Values())...)
		default:
			s.tieEqual(slices.AppendSeq(slices.Clone(o.Operands), o.Values())...)
		}
	}
	for _, v := range s.pinned {
		for i, size := range s.shapes[v].Dims {
			s.resized[s.class(dimension{v, i})] = window{0, size}
		}
	}
	return s
}

func (s *dimensions) class(d dimension) dimension {
	for {
		parent, ok := s.parent[d]
		if !ok {
			return d
		}
		if grandparent, ok := s.parent[parent]; ok {
			s.parent[d] = grandparent
		}
		d = parent
	}
}

func (s *dimensions) original(d dimension) int {
	if dims := s.shapes[d.value].Dims; d.index < len(dims) {
		return dims[d.index]
	}
	return mlirtext.Dynamic
}

// tie joins two dimensions, unless one is broadcast or dynamic.
func (s *dimensions) tie(a, b dimension) {
	if size := s.original(a); size > 1 && size == s.original(b) {
		if a, b = s.class(a), s.class(b); a != b {
			s.parent[b] = a
		}
	}
}

func (s *dimensions) tiePositions(values ...*value) {
	s.tieBy(values, func(d dimension) [3]int { return [3]int{len(s.shapes[d.value].Dims), d.index, s.original(d)} })
}

func (s *dimensions) tieEqual(values ...*value) {
	s.tieBy(values, func(d dimension) [3]int { return [3]int{s.original(d)} })
}

func (s *dimensions) tieBy(values []*value, key func(dimension) [3]int) {
	first := map[[3]int]dimension{}
	for _, v := range values {
		for i := range s.shapes[v].Dims {
			d := dimension{v, i}
			if other, ok := first[key(d)]; ok {
				s.tie(other, d)
			} else {
				first[key(d)] = d
			}
		}
	}
}

func (s *dimensions) tiePermuted(from, to *value, permutation []int) {
	for i, source := range permutation {
		s.tie(dimension{from, source}, dimension{to, i})
	}
}

func (s *dimensions) tieCall(call, callee *op) {
	if callee == nil || isDeclaration(callee) {
		s.pinned = slices.Concat(s.pinned, call.Operands, call.Results)
		return
	}
	for i, arg := range callee.Regions[0].Blocks[0].Args {
		s.tiePositions(arg, call.Operands[i])
	}
	for _, exit := range returnsOf(callee) {
		for i, result := range call.Results {
			s.tiePositions(result, exit.Operands[i])
		}
	}
}

// The functions below make or are entries of knowledge.tie.

func untied(*dimensions, *op) {}

func frozen(s *dimensions, o *op) { s.pinned = append(append(s.pinned, o.Operands...), o.Results...) }

// tieLetters joins the dimensions that have the same letter. There is a word
// for each leading operand, and the last is for the result. A dot is joined to nothing.
func tieLetters(words ...string) func(*dimensions, *op) {
	return func(s *dimensions, o *op) {
		values := append(slices.Clone(o.Operands[:len(words)-1]), o.Results[0])
		first := map[rune]dimension{}
		for i, word := range words {
			for dim, letter := range word {
				if other, ok := first[letter]; ok && letter != '.' && s.original(other) > 1 {
					s.tie(other, dimension{values[i], dim})
				} else {
					first[letter] = dimension{values[i], dim}
				}
			}
		}
	}
}

// tieExcept joins dimensions by position, but for the one that an attribute names.
func tieExcept(attr string) func(*dimensions, *op) {
	return func(s *dimensions, o *op) {
		for _, v := range o.Operands {
			for i := range s.shapes[v].Dims {
				if i != intsAttr(o, attr)[0] {
					s.tie(dimension{o.Results[0], i}, dimension{v, i})
				}
			}
		}
	}
}

// sizes returns the sizes that a value's dimensions have now.
func (s *dimensions) sizes(v *value) []int {
	sizes := slices.Clone(s.shapes[v].Dims)
	for i := range sizes {
		if w, ok := s.resized[s.class(dimension{v, i})]; ok {
			sizes[i] = w.size
		}
	}
	return sizes
}

func (s *dimensions) changed(v *value) bool { return !slices.Equal(s.sizes(v), s.shapes[v].Dims) }

// set gives a dimension's class a size, unless it has been given another or would grow.
func (s *dimensions) set(v *value, index, size int) bool {
	class := s.class(dimension{v, index})
	if w, ok := s.resized[class]; ok {
		return w.size == size
	}
	if s.original(class) == mlirtext.Dynamic {
		return true
	}
	s.resized[class] = window{0, size}
	return size >= 1 && size <= s.original(class)
}

// The functions below make, are or serve entries of knowledge.derive.

// deriveEach sets each dimension of the result from the same of the first operand.
func (s *dimensions) deriveEach(o *op, size func(i, operandSize int) int) bool {
	for i, operandSize := range s.sizes(o.Operands[0]) {
		if !s.set(o.Results[0], i, size(i, operandSize)) {
			return false
		}
	}
	return true
}

func deriveConcat(attr string) func(*dimensions, *op) bool {
	return func(s *dimensions, o *op) bool {
		axis, total := intsAttr(o, attr)[0], 0
		for _, v := range o.Operands {
			total += s.sizes(v)[axis]
		}
		return s.set(o.Results[0], axis, total)
	}
}

func deriveReshape(s *dimensions, o *op) bool {
	all := make([]int, len(s.shapes[o.Results[0]].Dims))
	for i := range all {
		all[i] = i
	}
	return s.spread(o.Results[0], all, mlirtext.Shaped{Dims: s.sizes(o.Operands[0])}.Count())
}

// spread sizes some dimensions of a value so that they hold count elements.
func (s *dimensions) spread(v *value, dims []int, count int) bool {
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
func (s *dimensions) fit(whole, part *value, offsets []int) bool {
	for i, room := range s.sizes(whole) {
		size := min(s.sizes(part)[i], room)
		if !s.set(part, i, size) {
			return false
		}
		offsets[i] = min(offsets[i], room-size)
	}
	return true
}
