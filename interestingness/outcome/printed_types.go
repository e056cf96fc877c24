package outcome

import (
	"regexp"

	"mlir-reduce-diff/mlirtext"
)

// A pass may represent values in another way on purpose, as two i32 for an i64. The program then prints them so, and is not wrong for that.

var printedType = regexp.MustCompile(`(?m)"vector\.print"\(.* : \((.+)\) -> \(\)$`)

// Recoded reports whether, of two programs in generic form, the second prints the bits of some value as elements of another type.
func Recoded(before, after string) bool {
	counts := map[mlirtext.Type]int{}
	for step, program := range map[int]string{-1: before, 1: after} {
		for _, match := range printedType.FindAllStringSubmatch(program, -1) {
			counts[mlirtext.Type(match[1])] += step
		}
	}
	for gone, fewer := range counts {
		for come, more := range counts {
			if fewer < 0 && more > 0 && recodes(gone, come) {
				return true
			}
		}
	}
	return false
}

func recodes(from, to mlirtext.Type) bool {
	bits := func(t mlirtext.Type) int {
		shape, _ := t.Shaped()
		scalar, _ := t.Element().Scalar()
		return shape.Count() * scalar.Bits
	}
	_, isVector := to.Shaped()
	return isVector && from.Element() != to.Element() && bits(from) == bits(to)
}
