package dialect

import (
	"slices"

	"mlir-reduce-diff/mlirtext/stablehlo"
)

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
	return func(s *Shapes, o *op) { s.tieJoined(o.Operands, intsAttr(o, attr)[0], o.Results[0]) }
}

// tieLists joins some dimensions of one value with some of another, in order.
func (s *Shapes) tieLists(a *value, ofA []int, b *value, ofB []int) {
	for i := range min(len(ofA), len(ofB)) {
		s.tie(Dim{a, ofA[i]}, Dim{b, ofB[i]})
	}
}

// dimsBut lists the dimensions of a value, but for some.
func dimsBut(v *value, left ...int) []int { return stablehlo.Others(rankOf(v), left) }

// tieTrailing joins dimensions as NumPy broadcasts them, from the last.
func tieTrailing(s *Shapes, o *op) {
	s.tieBy(slices.Concat(o.Results, o.Operands), func(d Dim) [3]int { return [3]int{len(s.shapes[d.Value].Dims) - d.Index, s.Size(d)} })
}

// tieProduct is for NumPy's matmul of the first two operands. Any third is added to that.
func tieProduct(s *Shapes, o *op) {
	left, right, result := o.Operands[0], o.Operands[1], o.Results[0]
	last := func(v *value, back int) Dim { return Dim{v, rankOf(v) - back} }
	if min(rankOf(left), rankOf(right), rankOf(result)) < 2 {
		s.tieEqual(left, right, result)
		return
	}
	s.tie(last(left, 1), last(right, 2))
	s.tie(last(left, 2), last(result, 2))
	s.tie(last(right, 1), last(result, 1))
	for _, factor := range []*value{left, right} {
		for back := 3; back <= min(rankOf(factor), rankOf(result)); back++ {
			s.tie(last(factor, back), last(result, back))
		}
	}
}

// tieTaken is for NumPy's take: the result has the dimensions of the indices in place of one of the table's.
func (s *Shapes) tieTaken(table *value, axis int, indices, result *value) {
	taken := dimsBut(result)[min(axis, rankOf(result)):min(axis+rankOf(indices), rankOf(result))]
	s.tieLists(indices, dimsBut(indices), result, taken)
	s.tieLists(table, dimsBut(table, axis), result, dimsBut(result, taken...))
}

// tieReduced is for a reduction, which may keep what it reduces as dimensions of size 1.
func (s *Shapes) tieReduced(operand, result *value, reduced []int) {
	if rankOf(result) == rankOf(operand) {
		s.tiePositions(operand, result)
	} else {
		s.tieLists(operand, dimsBut(operand, reduced...), result, dimsBut(result))
	}
}

// tieJoined is for a concatenation.
func (s *Shapes) tieJoined(parts []*value, axis int, result *value) {
	for _, part := range parts {
		s.tieLists(part, dimsBut(part, axis), result, dimsBut(result, axis))
	}
}
