package passes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
	"mlir-reduce-diff/mlirtext/dialect"
)

// ladder holds the numbers that a person would try. Trying them side by side
// finds the least that works in one round, where halving would take many.
var ladder = []float64{0, 1, 2, 3, 4, 5, 8, 10, 16, 32, 64, 100, 128, 256, 1000, 65536, 1e6, 1e8, 1 << 32, 1e20}

// simplerNumbers returns numbers that are plainer than x, plainest first.
func simplerNumbers(x float64) []float64 {
	var numbers []float64
	whole := x == math.Trunc(x)
	for _, n := range ladder {
		if n >= math.Abs(x) && (whole || n > 2) && !math.IsNaN(x) {
			break
		}
		numbers = append(numbers, n)
		if x < 0 && n > 0 {
			numbers = append(numbers, -n)
		}
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return numbers
	}
	leadingDigit, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 0, 64), 64)
	numbers = append(numbers, math.Abs(x), leadingDigit, math.Trunc(x))
	if !whole {
		numbers = append(numbers, math.Copysign(0.5, x))
	} else if math.Abs(x) <= 16 && x != 0 {
		numbers = append(numbers, x-math.Copysign(1, x))
	}
	return slices.DeleteFunc(numbers, func(n float64) bool { return n == x })
}

// largeConstant is the length of an attribute above which a changed copy is a burden. A splat or a smaller shape mostly spares it.
const largeConstant = 1 << 18

func isLarge(attr string) bool { return abbrev.Len(attr) > largeConstant }

func holdsLargeConstant(o *op) bool { return isLarge(o.Attr(dialect.ConstantAttr(o))) }

// simplifyConstants makes the numbers in constants and in other attributes plainer, and resources dense.
func simplifyConstants(p *program, e *edits) {
	*e = p.constantEdits(func(text string, nonzero bool) []change {
		if isLarge(text) {
			return splats(text, nonzero)
		}
		return slices.Concat(splats(text, nonzero), asDense(text), simplerElements(text, nonzero))
	})
}

// inlineLargeResources has the edits that simplifyConstants puts off.
func inlineLargeResources(p *program, e *edits) {
	*e = p.constantEdits(func(text string, _ bool) []change {
		if isLarge(text) {
			return asDense(text)
		}
		return nil
	})
}

func (p *program) constantEdits(changesOf func(text string, nonzero bool) []change) edits {
	// Listed by rank, so that the first chunk tries the plainest value of every constant.
	var byRank []edits
	for o := range p.editable() {
		attrs := dialect.NumberAttrs(o)
		if attr := dialect.ConstantAttr(o); attr != "" && (len(o.Results) == 0 || !p.isParameter(o.Results[0])) {
			attrs = []dialect.NumberAttr{{Name: attr}}
		}
		for _, number := range attrs {
			attr := number.Name
			nonzero := number.Nonzero || len(o.Results) == 1 && p.mustBeNonzero(o.Results[0])
			text := o.Attr(attr)
			for rank, change := range changesOf(text, nonzero) {
				if rank == len(byRank) {
					byRank = append(byRank, nil)
				}
				byRank[rank].onOp(o, attr+change.key, func(_ *draft, o *op) bool {
					c := change.make()
					if o.Attr(attr) != text && !refit(&c, o.Attr(attr)) {
						return false
					}
					return dialect.SetNumber(o, attr, c.String())
				})
			}
		}
	}
	return slices.Concat(byRank...)
}

// refit gives a splat the shape of a constant that has been shrunk since.
func refit(splat *mlirtext.Constant, now string) bool {
	if !splat.Splat() || isLarge(now) {
		return false
	}
	c, err := mlirtext.ParseConstant(now)
	if err != nil || c.Type == splat.Type || c.Type.Element() != splat.Type.Element() {
		return false
	}
	splat.Type = c.Type
	return true
}

// change is a simpler constant. It is made only when it is tried, since it may be large.
type change struct {
	key  string
	make func() mlirtext.Constant
}

// splats gives all elements of a constant one plain value. The result is never a resource.
func splats(text string, nonzero bool) []change {
	c, err := mlirtext.ParseConstant(text)
	scalar, ok := c.Type.Element().Scalar()
	var elements [][]byte
	switch {
	case !ok:
	case errors.Is(err, mlirtext.ErrNoData):
		elements = [][]byte{scalar.FromInt(0), scalar.FromInt(1)}
	case err != nil || len(c.Data) == 0:
	case c.Splat():
		for _, n := range simplerNumbers(scalar.ToFloat(c.Data)) {
			elements = append(elements, scalar.FromFloat(n))
		}
	default:
		elements = append([][]byte{scalar.FromInt(0), scalar.FromInt(1)}, firstAndExtremes(scalar, c.Data)...)
	}
	var changes []change
	for _, element := range elements {
		key, splat := fmt.Sprintf(" %x", element), mlirtext.Constant{Type: c.Type, Data: element}
		isAllowed := !nonzero || scalar.ToFloat(element) > 0 || scalar.ToFloat(element) < 0 && c.Type != "index"
		isNew := !bytes.Equal(element, c.Data) && !slices.ContainsFunc(changes, func(other change) bool { return other.key == key })
		if isAllowed && isNew {
			changes = append(changes, change{key, func() mlirtext.Constant { return splat }})
		}
	}
	return changes
}

// firstAndExtremes returns copies of the first, the greatest and the least element.
func firstAndExtremes(scalar mlirtext.Scalar, data []byte) [][]byte {
	first := data[:scalar.Bytes()]
	greatest, least := first, first
	high, low := scalar.ToFloat(first), scalar.ToFloat(first)
	for element := range slices.Chunk(data, scalar.Bytes()) {
		if x := scalar.ToFloat(element); cmp.Less(high, x) {
			greatest, high = element, x
		} else if cmp.Less(x, low) {
			least, low = element, x
		}
	}
	return [][]byte{slices.Clone(first), slices.Clone(greatest), slices.Clone(least)}
}

// asDense makes a resource a dense constant with the same elements.
func asDense(text string) []change {
	if !mlirtext.IsResource(text) {
		return nil
	}
	c, err := mlirtext.ParseConstant(text)
	if err != nil {
		return nil
	}
	return []change{{" dense", c.Dense}}
}

// simplerElements changes some elements of a constant that cannot be a splat. A resource stays one, for the bugs that need it.
func simplerElements(text string, nonzero bool) []change {
	const fewElements = 6
	c, err := mlirtext.ParseConstant(text)
	scalar, ok := c.Type.Element().Scalar()
	if err != nil || !ok || nonzero {
		return nil
	}
	if len(c.Data) == 0 || c.Splat() && !mlirtext.IsResource(text) {
		return nil
	}
	elements := c.Elements()
	var changes []change
	add := func(key string, element func(i int) []byte) {
		changes = append(changes, change{key, func() mlirtext.Constant {
			changed := c
			changed.Data = nil
			for i := range elements {
				changed.Data = append(changed.Data, element(i)...)
			}
			return changed
		}})
	}
	zero := scalar.FromInt(0)
	var set []int // the elements that are not zero
	for i, element := range elements {
		if !bytes.Equal(element, zero) {
			set = append(set, i)
		}
	}
	fill := func(from, to int, with []byte, inside bool) {
		add(fmt.Sprintf(" %d %d %x %t", from, to, with, inside), func(i int) []byte {
			if (i >= from && i <= to) == inside {
				return with
			}
			return elements[i]
		})
	}
	for part := range slices.Chunk(set, max(1, (len(set)+7)/8)) {
		fill(part[0], part[len(part)-1], zero, false)
		fill(part[0], part[len(part)-1], zero, true)
	}
	add(" count", func(i int) []byte { return scalar.FromInt(int64(i)) })
	for _, i := range set[:min(len(set), fewElements)] {
		numbers := simplerNumbers(scalar.ToFloat(elements[i]))
		if len(set) > 2 {
			numbers = numbers[:min(len(numbers), 3)]
		}
		for _, n := range numbers {
			fill(i, i, scalar.FromFloat(n), true)
		}
	}
	return changes
}
