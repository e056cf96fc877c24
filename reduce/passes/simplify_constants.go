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
		if numbers = append(numbers, n); x < 0 && n > 0 {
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
		return append(splats(text, nonzero), rewrites(text, nonzero)...)
	})
}

// simplifyLargeConstants has the edits that simplifyConstants puts off.
func simplifyLargeConstants(p *program, e *edits) {
	*e = p.constantEdits(func(text string, nonzero bool) []change {
		if isLarge(text) {
			return rewrites(text, nonzero)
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
					return o.Attr(attr) == text && dialect.SetNumber(o, attr, change.make().String())
				})
			}
		}
	}
	return slices.Concat(byRank...)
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
		if (!nonzero || scalar.ToFloat(element) > 0 || scalar.ToFloat(element) < 0 && c.Type != "index") &&
			!bytes.Equal(element, c.Data) && !slices.ContainsFunc(changes, func(other change) bool { return other.key == key }) {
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

// rewrites lists the changes that spell out every element: a resource as a dense constant, and some elements made plainer.
// There a resource stays one, for the bugs that need it.
func rewrites(text string, nonzero bool) []change {
	c, err := mlirtext.ParseConstant(text)
	if err != nil {
		return nil
	}
	// Each change decodes the text anew, so that a list of them holds no data.
	decoded := func() mlirtext.Constant {
		c, _ := mlirtext.ParseConstant(text)
		return c
	}
	var changes []change
	if mlirtext.IsResource(text) {
		changes = append(changes, change{" dense", func() mlirtext.Constant { return decoded().Dense() }})
	}
	scalar, ok := c.Type.Element().Scalar()
	if !ok || nonzero || len(c.Data) == 0 || c.Splat() && !mlirtext.IsResource(text) {
		return changes
	}
	for _, simpler := range simplerElements(scalar, c.Data) {
		changes = append(changes, change{simpler.key, func() mlirtext.Constant {
			changed, size := decoded(), scalar.Bytes()
			for i := range len(changed.Data) / size {
				copy(changed.Data[i*size:], simpler.element(i))
			}
			return changed
		}})
	}
	return changes
}

// elementChange gives the new value of each element, or nil for one that stays.
type elementChange struct {
	key     string
	element func(i int) []byte
}

// simplerElements changes some elements of a constant that cannot be a splat.
func simplerElements(scalar mlirtext.Scalar, data []byte) []elementChange {
	const fewElements = 6
	zero, size := scalar.FromInt(0), scalar.Bytes()
	var set []int32 // the elements that are not zero
	for i := range len(data) / size {
		if !bytes.Equal(data[i*size:(i+1)*size], zero) {
			set = append(set, int32(i))
		}
	}
	var changes []elementChange
	fill := func(from, to int32, with []byte, inside bool) {
		changes = append(changes, elementChange{fmt.Sprintf(" %d %d %x %t", from, to, with, inside), func(i int) []byte {
			if (i >= int(from) && i <= int(to)) == inside {
				return with
			}
			return nil
		}})
	}
	for part := range slices.Chunk(set, max(1, (len(set)+7)/8)) {
		fill(part[0], part[len(part)-1], zero, false)
		fill(part[0], part[len(part)-1], zero, true)
	}
	changes = append(changes, elementChange{" count", func(i int) []byte { return scalar.FromInt(int64(i)) }})
	for _, i := range set[:min(len(set), fewElements)] {
		numbers := simplerNumbers(scalar.ToFloat(data[int(i)*size:][:size]))
		if len(set) > 2 {
			numbers = numbers[:min(len(numbers), 3)]
		}
		for _, n := range numbers {
			fill(i, i, scalar.FromFloat(n), true)
		}
	}
	return changes
}
