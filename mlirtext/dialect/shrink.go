package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// Shrinkable returns one dimension of each class that can shrink, largest first.
func (s *Shapes) Shrinkable() []Dim {
	var classes []Dim
	seen := map[Dim]bool{}
	for _, v := range s.values {
		for i, size := range s.shapes[v].Dims {
			class := s.class(Dim{v, i})
			if _, pinned := s.resized[class]; size > 1 && !pinned && !seen[class] {
				seen[class] = true
				classes = append(classes, Dim{v, i})
			}
		}
	}
	slices.SortStableFunc(classes, func(a, b Dim) int { return cmp.Compare(s.Size(b), s.Size(a)) })
	return classes
}

// Derived reports whether the size of d's class follows from those of other classes, as that of a concatenation does.
func (s *Shapes) Derived(d Dim) bool {
	if s.derived == nil {
		s.derived = map[Dim]bool{}
		for _, v := range s.values {
			if v.Def == nil || about(v.Def).derive == nil {
				continue
			}
			for i := range s.shapes[v].Dims {
				class := s.class(Dim{v, i})
				s.derived[class] = s.derived[class] || !slices.ContainsFunc(v.Def.Operands, func(operand *value) bool {
					return s.has(operand, class)
				})
			}
		}
	}
	return s.derived[s.class(d)]
}

func (s *Shapes) has(v *value, class Dim) bool {
	for i := range s.shapes[v].Dims {
		if s.class(Dim{v, i}) == class {
			return true
		}
	}
	return false
}

// Shrink chooses the part of d's class to keep, which must lie inside it. It
// returns false if the class cannot change, or has been shrunk already.
func (s *Shapes) Shrink(d Dim, start, size int) bool {
	class := s.class(d)
	if _, fixed := s.resized[class]; fixed {
		return false
	}
	s.resized[class] = window{start, size}
	return true
}

// Apply derives the sizes that follow from the chosen ones, and rewrites the module's
// types, constants and attributes. After an error the module is only partly changed.
func (s *Shapes) Apply() error {
	err := s.deriveAll()
	for _, c := range s.copies {
		insertCopy(c.constant, c.user)
	}
	if err != nil {
		return err
	}
	symbols, done := s.module.Symbols(), map[*op]bool{}
	for _, v := range s.values {
		if !s.changed(v) {
			continue
		}
		shape := s.shapes[v]
		starts := make([]int, len(shape.Dims))
		for i := range starts {
			starts[i] = s.resized[s.class(Dim{v, i})].start
		}
		shape.Dims = s.sizes(v)
		if holder := holderOf(v, symbols); holder != nil && !done[holder] {
			done[holder] = true
			err := reshapeHolder(holder, shape, func(c mlirtext.Constant) mlirtext.Constant { return crop(c, starts, shape.Dims) })
			if err != nil {
				return err
			}
		}
		if v.Def != nil && about(v.Def).crop != nil {
			about(v.Def).crop(v.Def, s.shapes[v].Dims, starts, shape.Dims)
		}
		v.Type = shape.Type()
	}
	refreshSignatures(s.module)
	return nil
}

// insertCopy puts a new constant, if it is not nil, before its user.
func insertCopy(constant, user *op) {
	if constant != nil {
		user.Parent.Insert(slices.Index(user.Parent.Ops, user), constant)
	}
}

func (s *Shapes) deriveAll() error {
	// A result's new size may reach back to the operands of an earlier op, so go round until nothing moves.
	for known := -1; known != len(s.resized); {
		known = len(s.resized)
		for o := range s.module.Ops() {
			if derive := about(o).derive; derive != nil && !derive(s, o) {
				return fmt.Errorf("no shapes fit %s", o.Name)
			}
		}
	}
	for o := range s.module.Ops() {
		if fits := about(o).fits; fits != nil && !fits(s, o) {
			return fmt.Errorf("the shapes do not fit %s", o.Name)
		}
	}
	return nil
}

// ShortenLoops makes the loops that seem to run over a dimension of one size run over another.
func ShortenLoops(m *mlirtext.Module, from, to int) {
	for o := range m.Ops() {
		if shorten := about(o).shorten; shorten != nil {
			shorten(o, from, to)
		}
	}
}

// holderOf returns the op whose attribute holds a value's elements: a constant or a global.
func holderOf(v *value, symbols map[string]*op) *op {
	switch {
	case Is(v.Def, ReadsGlobal):
		return symbols[v.Def.FirstReference()]
	case isConstant(v):
		return v.Def
	}
	return nil
}

// reshapeHolder gives a constant or a global a new shape, and the elements that reshape makes of its own.
func reshapeHolder(holder *op, shape mlirtext.Shaped, reshape func(mlirtext.Constant) mlirtext.Constant) error {
	if Is(holder, global) {
		holder.SetAttr("type", string(shape.Type()))
	}
	attr := ConstantAttr(holder)
	if attr == "" || holder.Attr(attr) == "" {
		return nil
	}
	// Hex data has no shape of its own, so where all of it stays it need not be copied.
	if data, t, isHex := strings.Cut(holder.Attr(attr), `"> : `); isHex {
		if old, _ := mlirtext.Type(t).Shaped(); old.Count() == shape.Count() {
			old.Dims = shape.Dims
			holder.SetAttr(attr, data+`"> : `+string(old.Type()))
			return nil
		}
	}
	c, err := mlirtext.ParseConstant(holder.Attr(attr))
	if err != nil && !errors.Is(err, mlirtext.ErrNoData) {
		return err
	}
	holder.SetAttr(attr, reshape(c).String())
	return nil
}

// crop returns a box out of a constant.
func crop(c mlirtext.Constant, starts, sizes []int) mlirtext.Constant {
	shape, _ := c.Type.Shaped()
	var appendBox func(box, data []byte, dim int) []byte
	appendBox = func(box, data []byte, dim int) []byte {
		if dim == len(sizes) {
			return append(box, data...)
		}
		stride := len(data) / shape.Dims[dim]
		for i := starts[dim]; i < starts[dim]+sizes[dim]; i++ {
			box = appendBox(box, data[i*stride:(i+1)*stride], dim+1)
		}
		return box
	}
	if !c.Splat() && len(c.Data) > 0 {
		size := len(c.Data) / shape.Count() * mlirtext.Shaped{Dims: sizes}.Count()
		c.Data = appendBox(make([]byte, 0, size), c.Data, 0)
	}
	return withDims(c, sizes)
}
