package dialect

import "slices"

// The functions of this file make, are or serve entries of facts.tie.

// tie joins two dimensions, unless one is broadcast or dynamic.
func (s *Shapes) tie(a, b Dim) {
	if size := s.Size(a); size > 1 && size == s.Size(b) {
		a, b = s.class(a), s.class(b)
		if a != b {
			s.parent[b] = a
		}
	}
}

func (s *Shapes) tiePositions(values ...*value) {
	s.tieBy(values, func(d Dim) [3]int { return [3]int{len(s.shapes[d.Value].Dims), d.Index, s.Size(d)} })
}

func (s *Shapes) tieEqual(values ...*value) {
	s.tieBy(values, func(d Dim) [3]int { return [3]int{s.Size(d)} })
}

func (s *Shapes) tieBy(values []*value, key func(Dim) [3]int) {
	first := map[[3]int]Dim{}
	for _, v := range values {
		for i := range s.shapes[v].Dims {
			d := Dim{v, i}
			if other, ok := first[key(d)]; ok {
				s.tie(other, d)
			} else {
				first[key(d)] = d
			}
		}
	}
}

func (s *Shapes) tiePermuted(from, to *value, permutation []int) {
	for i, source := range permutation {
		s.tie(Dim{from, source}, Dim{to, i})
	}
}

func (s *Shapes) tieCall(call, callee *op) {
	if callee == nil || IsDeclaration(callee) {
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

func untied(*Shapes, *op) {}

func frozen(s *Shapes, o *op) { s.pinned = append(append(s.pinned, o.Operands...), o.Results...) }

// tieLetters joins the dimensions that have the same letter. There is a word
// for each leading operand, and the last is for the result. A dot is joined to nothing.
func tieLetters(words ...string) func(*Shapes, *op) {
	return func(s *Shapes, o *op) {
		values := append(slices.Clone(o.Operands[:len(words)-1]), o.Results[0])
		first := map[rune]Dim{}
		for i, word := range words {
			for dim, letter := range word {
				if other, ok := first[letter]; ok && letter != '.' && s.Size(other) > 1 {
					s.tie(other, Dim{values[i], dim})
				} else {
					first[letter] = Dim{values[i], dim}
				}
			}
		}
	}
}

// tieExcept joins dimensions by position, but for the one that an attribute names.
func tieExcept(attr string) func(*Shapes, *op) {
	return func(s *Shapes, o *op) {
		for _, v := range o.Operands {
			for i := range s.shapes[v].Dims {
				if i != intsAttr(o, attr)[0] {
					s.tie(Dim{o.Results[0], i}, Dim{v, i})
				}
			}
		}
	}
}
