package dialect

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// Dim is one dimension of one value.
type Dim struct {
	Value *mlirtext.Value
	Index int
}

// Shapes sorts a module's dimensions into classes that must have one size, and
// makes classes smaller. It serves for any number of calls of [Shapes.Shrink]
// and then one of [Shapes.Apply], with no other change to the module in between.
type Shapes struct {
	module  *mlirtext.Module
	shapes  map[*value]mlirtext.Shaped // of the ranked values
	values  []*value                   // the same, in text order
	parent  map[Dim]Dim
	pinned  []*value
	resized map[Dim]window // by class
	derived map[Dim]bool   // by class; nil until it is asked for
	copies  []constantCopy
}

// constantCopy is a new constant, which goes before its user once the module is no longer being walked.
type constantCopy struct{ constant, user *op }

// window is the part of a dimension that is kept.
type window struct{ start, size int }

// NewShapes ties the dimensions of a module in generic form.
func NewShapes(m *mlirtext.Module) *Shapes {
	s := &Shapes{module: m, shapes: map[*value]mlirtext.Shaped{}, parent: map[Dim]Dim{}, resized: map[Dim]window{}}
	for o := range m.Ops() {
		for v := range o.Values() {
			if shape, ok := v.Type.Shaped(); ok && !shape.Unranked {
				s.shapes[v], s.values = shape, append(s.values, v)
				// A memref's layout goes with its sizes. A tensor's encoding mostly does not, and the verifier knows where it does.
				if shape.Extra != "" && shape.Kind != "tensor" || shape.Scalable != nil {
					s.pinned = append(s.pinned, v)
				}
			}
		}
	}
	symbols, globals := m.Symbols(), map[string]*value{}
	for o := range m.Ops() {
		switch known := about(o); {
		case known.tie != nil:
			known.tie(s, o)
		case known.traits&ReadsGlobal != 0:
			if first := globals[o.FirstReference()]; first != nil {
				s.tiePositions(first, o.Results[0])
			}
			globals[o.FirstReference()] = o.Results[0]
		case known.traits&Call != 0:
			s.tieCall(o, symbols[o.FirstReference()])
		case known.traits&positional != 0:
			s.tiePositions(slices.Concat(o.Results, o.Operands)...)
		case known.traits&(Function|Return|Loads|Stores) != 0:
		case EndsBlock(o):
			s.tieEqual(slices.AppendSeq(slices.Clone(o.Operands), o.ParentOp().Values())...)
		default:
			s.tieEqual(slices.AppendSeq(slices.Clone(o.Operands), o.Values())...)
		}
	}
	for _, v := range s.pinned {
		for i, size := range s.shapes[v].Dims {
			s.resized[s.class(Dim{v, i})] = window{0, size}
		}
	}
	return s
}

func (s *Shapes) class(d Dim) Dim {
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

// Size returns the size that a dimension had before any [Shapes.Shrink], or [mlirtext.Dynamic].
func (s *Shapes) Size(d Dim) int {
	if dims := s.shapes[d.Value].Dims; d.Index < len(dims) {
		return dims[d.Index]
	}
	return mlirtext.Dynamic
}

// sizes returns the sizes that a value's dimensions have now.
func (s *Shapes) sizes(v *value) []int {
	sizes := slices.Clone(s.shapes[v].Dims)
	for i := range sizes {
		if w, ok := s.resized[s.class(Dim{v, i})]; ok {
			sizes[i] = w.size
		}
	}
	return sizes
}

func (s *Shapes) changed(v *value) bool { return !slices.Equal(s.sizes(v), s.shapes[v].Dims) }

// set gives a dimension's class a size, unless it has been given another or would outgrow the elements that it holds.
func (s *Shapes) set(v *value, index, size int) bool {
	class := s.class(Dim{v, index})
	if w, ok := s.resized[class]; ok {
		return w.size == size
	}
	if s.Size(class) == mlirtext.Dynamic {
		return true
	}
	s.resized[class] = window{0, size}
	return size >= 1 && (size <= s.Size(class) || !slices.ContainsFunc(s.values, func(other *value) bool {
		return s.has(other, class) && (isConstant(other) || s.shapes[other].Kind != "tensor")
	}))
}
