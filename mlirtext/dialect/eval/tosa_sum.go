package eval

import (
	"math"

	"mlir-reduce-diff/mlirtext"
)

// total is one dot product of a TOSA op, in its acc_type. Integers may not overflow. Floats may be
// added in any way that stays within the specification's bound, which samples do in the ways that compilers have.
type total struct {
	*node
	in, weights number
	zeros       [2]int64 // the zero points of the factors
	// largestInput, if not 0, stands for each input in the bound, since a convolution may be computed as a whole.
	largestInput float64

	sum   cell
	lanes [16]float64
	terms int
	// Of floats: how many may round, and what is known of their sizes.
	roundings                            int
	magnitude, allowed, inherited, grain float64
	// padded says that a weight which is not finite lies over the padding.
	padded bool
}

const openSum = "%s may add its terms in any order"

func newTotal(n *node) total {
	t := total{node: n, in: n.to, weights: n.from, grain: math.Inf(1)}
	if accumulator := n.Attr("acc_type"); accumulator != "" && n.to.Float {
		t.in = n.m.numberOf(mlirtext.Type(accumulator))
	}
	if len(n.operands) > 1 {
		t.weights = n.typeOf(1)
	}
	return t
}

// tosaOperand returns an operand with each float as the op may take it.
func (n *node) tosaOperand(i int) *array {
	a := n.arg(i).array
	if !n.typeOf(i).Float {
		return a
	}
	taken := n.m.copyOf(a)
	for i, c := range a.cells {
		taken.cells[i] = n.operand(c)
	}
	return taken
}

func largestFinite(cells []cell) (largest float64) {
	for _, c := range cells {
		if size := math.Abs(c.float()); isFinite(size) {
			largest = max(largest, size)
		}
	}
	return largest
}

func (t *total) add(term cell) {
	switch worst := max(t.sum.mark, term.mark); {
	case t.in.Float:
		t.addFloat(term.float(), term.errorBound, term.mark)
		t.allowed += math.Abs(term.float())
	case worst >= opaque:
		t.sum.mark = worst
	default:
		t.sum = cell{bits: uint64(checkedAdd(t.node, t.in, t.in.signed(t.sum.bits), t.in.signed(term.bits))) & t.in.mask(), mark: worst}
	}
}

// addProduct adds the product of an input and a weight, less their zero points.
func (t *total) addProduct(a, b cell) {
	t.m.spend(2)
	if !t.in.Float {
		// Like apply_mul_s, this keeps the low bits.
		product := (t.from.signed(a.bits) - t.zeros[0]) * (t.weights.signed(b.bits) - t.zeros[1])
		t.add(cell{bits: uint64(product) & t.in.mask(), mark: max(a.mark, b.mark)})
		return
	}
	x, y := a.float(), b.float()
	inherited := 0.0
	if a.errorBound+b.errorBound > 0 {
		inherited = math.Abs(x)*b.errorBound + math.Abs(y)*a.errorBound + a.errorBound*b.errorBound
	}
	t.addFloat(float64(x*y), inherited, max(a.mark, b.mark))
	t.allowed += max(math.Abs(x), t.largestInput) * math.Abs(y)
	if x != 0 && y != 0 {
		t.roundings++
		t.grain = min(t.grain, grainOf(x)*grainOf(y))
	}
}

// addPadding is for a weight with no input under it, which an implementation may multiply by zero.
func (t *total) addPadding(weight cell) {
	if !t.in.Float || weight.mark >= opaque {
		return
	}
	t.terms++
	if isFinite(weight.float()) {
		t.allowed += t.largestInput * math.Abs(weight.float())
	} else {
		t.padded = true
	}
}

func (t *total) addFloat(x, inherited float64, k mark) {
	format := t.in.format
	switch s := t.m.sample; {
	case s == nil:
		t.lanes[0] = format.Round(t.lanes[0] + format.Round(x))
	case s.precise:
		t.lanes[0] += x
	default:
		lane := t.terms % s.lanes
		if s.shuffles {
			lane = s.IntN(s.lanes)
		}
		if !s.flushes { // the others fuse the product with the addition
			x = format.Round(x)
		}
		t.lanes[lane] = format.Round(t.lanes[lane] + x)
	}
	t.terms++
	t.sum.mark, t.inherited = max(t.sum.mark, k), t.inherited+inherited
	if x != 0 && isFinite(x) {
		t.roundings++
		t.magnitude, t.grain = t.magnitude+math.Abs(x), min(t.grain, grainOf(x))
	}
}

func (t *total) result() cell {
	if !t.in.Float {
		return t.m.madeOf(t.sum, t.sum.mark)
	}
	return t.dividedBy(1)
}

// dividedBy returns the sum of floats over a number, in the type of the result.
func (t *total) dividedBy(divisor float64) cell {
	sum := t.lanes[0]
	for _, lane := range t.lanes[1:] {
		if lane != 0 {
			sum = t.in.format.Round(sum + lane)
		}
	}
	switch s := t.m.sample; {
	case t.sum.mark >= opaque:
		return cell{mark: t.sum.mark}
	case s != nil && s.flushes && t.padded:
		sum = math.NaN()
	}
	result := t.compute(quotient, floatCell(sum), floatCell(divisor), cell{})
	switch {
	case t.padded && !math.IsNaN(sum):
		return t.anything(result, "%s may multiply its padding by a weight that is not finite")
	case t.m.sample == nil && t.inherited != 0:
		result = t.widened(result, orUnbounded(t.inherited/divisor), t.sum.mark)
	}
	result = t.widened(result, t.ownError(sum, divisor), t.openBy(openSum))
	if result.float() == 0 {
		result = t.eitherSign(result, "%s may return either of 0 and -0")
	}
	return t.flushed(result, t.to.format)
}

func orUnbounded(bound float64) float64 {
	if math.IsNaN(bound) {
		return unbounded
	}
	return bound
}

// ownError is the bound of the specification's tosa_reference_check_dotproduct, with that of the sum as it was computed here.
func (t *total) ownError(sum, divisor float64) float64 {
	in, out := t.in.format, t.to.format
	isExact := t.magnitude*in.Epsilon() <= t.grain && t.grain >= in.LeastNormal() || t.roundings <= 2
	switch {
	case t.roundings > 2 && !isFinite(in.Round(t.magnitude)): // one order may overflow where another does not
		return unbounded
	case !isFinite(sum), isExact && t.inherited == 0 && grainOf(divisor) == divisor:
		return 0
	}
	steps := math.Ceil(float64(t.terms)/math.Exp2(float64(max(in.Precision()-out.Precision(), 0))/2)) + 1
	return 3 * steps * max(out.Epsilon()*(t.allowed+t.inherited)/divisor, out.LeastNormal())
}
