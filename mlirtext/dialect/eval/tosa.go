package eval

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// The elementwise ops of TOSA, and its control flow. A REQUIRE that fails makes
// the whole graph unpredictable, so it is a fault whether or not the element is used.
var tosaOps = table{
	"tosa.const tosa.const_shape": constant,
	"tosa.identity":               func(n *node) { n.setShaped(n.arg(0).array) },

	"tosa.add": broadcasting(2, byType(requiringSum(1), addFloats)), "tosa.sub": broadcasting(2, byType(requiringSum(-1), subtractFloats)),
	"tosa.mul":                          broadcasting(2, byType(integer(multiplyAndShift), multiplyFloats)),
	"tosa.negate":                       broadcasting(1, byType(integer(negateInteger), negateFloat)),
	"tosa.abs":                          broadcasting(1, byType(integer(absolute), absoluteFloat)),
	"tosa.int_div tosa.intdiv tosa.div": broadcasting(2, dividingSigned(func(a, b int64) int64 { return a / b })),
	"tosa.maximum":                      broadcasting(2, tosaMaximum), "tosa.minimum": broadcasting(2, tosaMinimum),
	"tosa.clamp": clamp,

	"tosa.bitwise_and tosa.logical_and": broadcasting(2, and), "tosa.bitwise_or tosa.logical_or": broadcasting(2, or),
	"tosa.bitwise_xor tosa.logical_xor": broadcasting(2, xor),
	"tosa.bitwise_not tosa.logical_not": broadcasting(1, integer(func(_ *node, a, _ uint64) uint64 { return ^a })),
	"tosa.clz":                          broadcasting(1, leadingZeros),
	"tosa.logical_left_shift":           broadcasting(2, requiringShift(func(_ *node, a, b uint64) uint64 { return a << b })),
	"tosa.logical_right_shift":          broadcasting(2, requiringShift(func(_ *node, a, b uint64) uint64 { return a >> b })),
	"tosa.arithmetic_right_shift":       broadcasting(2, requiringShift(shiftAndRound)),

	"tosa.equal": comparing(equal), "tosa.greater": comparing(greater), "tosa.greater_equal": comparing(greater | equal),
	"tosa.select": broadcasting(3, choose),
	"tosa.cast":   broadcasting(1, castTosa),

	"tosa.table": lookUp, "tosa.rescale": rescale, "tosa.apply_scale": lanewise(applyScale),

	"tosa.variable":                           func(*node) {},
	"tosa.variable_read tosa.variable.read":   func(n *node) { n.setShaped(n.snapshot(variable(n), n.to)) },
	"tosa.variable_write tosa.variable.write": func(n *node) { n.overwrite(variable(n), n.arg(0).array, n.from) },

	"tosa.cond_if": func(n *node) {
		n.set(n.m.run(n.regions[truth(n.defined(n.arg(0).cells[0], branchedOn).bits == 0)], n.argsFrom(1)...)...)
	},
	"tosa.while_loop": func(n *node) {
		args := n.argsFrom(0)
		for n.defined(n.m.run(n.regions[0], args...)[0].cells[0], branchedOn).bits != 0 {
			copy(args, n.m.run(n.regions[1], args...))
		}
		n.set(args...)
	},
}

const required = ", which breaks a REQUIRE of the TOSA specification"

// broadcasting applies an operation to the first so many operands, whose dimensions of size 1 stretch.
func broadcasting(operands int, f scalarOp) rule {
	return func(n *node) {
		var shape []int
		for i := range operands {
			sizes := n.arg(i).shape
			shape = append(repeated(1, max(0, len(sizes)-len(shape))), shape...)
			for j, size := range sizes {
				if at := len(shape) - len(sizes) + j; shape[at] == 1 {
					shape[at] = size
				} else if size != 1 && size != shape[at] {
					n.fail(Size, "is given the sizes %d and %d in dimension %d, but they must agree or be 1", shape[at], size, at)
				}
			}
		}
		n.m.spend(count(shape))
		n.setBuilt(shape, func(index []int) cell {
			var args [3]cell
			for i := range operands {
				args[i] = n.arg(i).broadcast(index)
			}
			return f(n, args[0], args[1], args[2])
		})
	}
}

// variable returns the buffer of the tosa.variable that the op names.
func variable(n *node) *array {
	name := symbolOf(n.Attr("name"))
	if n.m.globals[name] == nil {
		definition := n.m.symbols[name]
		if definition == nil || !definition.HasAttr("initial_value") || n.m.doubts.globalsEscaped {
			n.cannotFollow("what the variable @%s holds at first is not known", name)
		}
		initial, _ := n.constantOf(definition.Attr("initial_value"))
		n.m.globals[name] = n.m.copyOf(initial.array)
		n.m.globals[name].owner = global
	}
	return n.m.globals[name]
}

func byType(onInts, onFloats scalarOp) scalarOp {
	return func(n *node, a, b, c cell) cell {
		if n.from.Float {
			return onFloats(n, a, b, c)
		}
		return onInts(n, a, b, c)
	}
}

// checkedAdd is the specification's apply_add_s in a type.
func checkedAdd(n *node, t number, x, y int64) int64 {
	if sum := x + y; t.Bits > 1 && !t.Unsigned && (sum < x != (y < 0) || !t.fits(sum)) {
		n.failAfter(Overflow, "overflows an %s with %d + %d"+required, t.name, x, y)
	}
	return x + y
}

func requiringSum(sign int64) scalarOp {
	return integer(func(n *node, a, b uint64) uint64 {
		x, y := n.to.signed(a), n.to.signed(b)
		if sign > 0 {
			return uint64(checkedAdd(n, n.to, x, y))
		}
		if difference := x - y; n.to.Bits > 1 && !n.to.Unsigned && (difference > x != (y < 0) || !n.to.fits(difference)) {
			n.failAfter(Overflow, "overflows an %s with %d - %d"+required, n.to.name, x, y)
		}
		return a - b
	})
}

func absolute(n *node, a, _ uint64) uint64 {
	x := n.to.natural(a)
	if x == n.to.least() {
		n.failAfter(Overflow, "negates the least %s, %d"+required, n.to.name, x)
	}
	return uint64(max(x, -x))
}

// parameter returns an integer that is an operand from MLIR 20 or 21 on, and before that an attribute or a field of one.
func parameter(n *node, operand int, name string) int64 {
	if operand < len(n.operands) {
		t := n.typeOf(operand)
		if c := n.defined(n.arg(operand).cells[0], asIndex); !t.Float {
			return t.natural(c.bits)
		}
		return 0
	}
	// The input of tosa.negate is input_zp there.
	for _, field := range mlirtext.Split(keyword(n.Attr("quantization_info"))) {
		if key, number, _ := strings.Cut(field, " = "); key == strings.Replace(name, "input1", "input", 1) {
			zero, _ := strconv.ParseInt(number, 10, 64)
			return zero
		}
	}
	if ints := n.ints(name); ints != nil {
		return int64(ints[0])
	}
	return 0
}

// negateInteger works in 32 bits at least, and clips to its type.
func negateInteger(n *node, a, _ uint64) uint64 {
	x := n.to.signed(a) - parameter(n, 1, "input1_zp")
	if n.to.Bits >= 32 && x == n.to.least() {
		n.failAfter(Overflow, "negates the least %s, %d"+required, n.to.name, x)
		return a
	}
	return uint64(min(max(parameter(n, 2, "output_zp")-x, n.to.least()), n.to.greatest()))
}

func multiplyAndShift(n *node, a, b uint64) uint64 {
	x := n.from.signed(a)
	y := n.from.signed(b)
	shift := parameter(n, 2, "shift")
	if shift == 0 {
		return uint64(x * y)
	}
	if shift < 0 || shift > 63 {
		n.failAfter(Shift, "has the shift %d, outside 0 to 63"+required, shift)
		return 0
	}
	product := new(big.Int).Mul(big.NewInt(x), big.NewInt(y))
	product.Rsh(product.Add(product, big.NewInt(1<<(shift-1))), uint(shift))
	if !product.IsInt64() || !n.to.fits(product.Int64()) {
		n.failAfter(Overflow, "overflows an %s with (%d * %d) >> %d"+required, n.to.name, x, y, shift)
	}
	return uint64(product.Int64())
}

func requiringShift(f func(n *node, a, b uint64) uint64) scalarOp {
	return integer(func(n *node, a, b uint64) uint64 {
		if b >= uint64(n.to.Bits) {
			n.failAfter(Shift, "shifts an %s by %d"+required, n.to.name, n.to.natural(b))
			return 0
		}
		return f(n, a, b)
	})
}

func shiftAndRound(n *node, a, b uint64) uint64 {
	x := n.to.signed(a)
	if isSet(n, "round") && b > 0 {
		return uint64(x>>b + x>>(b-1)&1)
	}
	return uint64(x >> b)
}

// extreme is a minimum or a maximum by the op's nan_mode.
func extreme(signed, unsigned, propagating, ignoring scalarOp) scalarOp {
	propagating = ofTwoZeros(propagating)
	return func(n *node, a, b, c cell) cell {
		switch {
		case n.from.Float && keyword(n.Attr("nan_mode")) == "IGNORE":
			return ignoring(n, a, b, c)
		case n.from.Float:
			return propagating(n, a, b, c)
		case n.from.Unsigned:
			return unsigned(n, a, b, c)
		case n.from.Bits == 1:
			return n.unknown("the TOSA specification does not have " + n.Name + " on i1")
		}
		return signed(n, a, b, c)
	}
}

var (
	tosaMaximum = extreme(maxSigned, maxUnsigned, maximum, maxNumber)
	tosaMinimum = extreme(minSigned, minUnsigned, minimum, minNumber)
)

func clamp(n *node) {
	bound := func(which string) cell {
		name := which + "_val"
		if !n.HasAttr(name) && n.to.Float {
			name = which + "_fp"
		} else if !n.HasAttr(name) {
			name = which + "_int"
		}
		v, t := n.constantOf(n.Attr(name))
		least, greatest := n.to.least(), n.to.greatest()
		switch {
		case n.to.Float:
			return floatCell(n.to.format.Round(v.float()))
		case n.to.Unsigned:
			least, greatest = 0, int64(min(n.to.mask(), math.MaxInt64))
		}
		return cell{bits: uint64(min(max(t.natural(v.bits), least), greatest)) & n.to.mask()}
	}
	low, high := bound("min"), bound("max")
	if n.to.Float && low.float() > high.float() || !n.to.Float && n.to.natural(low.bits) > n.to.natural(high.bits) {
		n.fail(Size, "has a minimum that is greater than its maximum, which the TOSA specification makes an error")
	}
	broadcasting(1, func(n *node, a, _, _ cell) cell { return tosaMinimum(n, tosaMaximum(n, a, low, cell{}), high, cell{}) })(n)
}

func comparing(accepted int) rule {
	onInts := integer(func(n *node, a, b uint64) uint64 {
		x, y := n.from.natural(a), n.from.natural(b)
		if n.from.Bits == 1 && accepted != equal {
			n.m.raised = n.unknown("the TOSA specification does not have " + n.Name + " on i1").mark
		}
		switch {
		case x < y:
			return truth(accepted&less != 0)
		case x > y:
			return truth(accepted&greater != 0)
		}
		return truth(accepted&equal != 0)
	})
	return broadcasting(2, byType(onInts, func(n *node, a, b, _ cell) cell { return n.compare(accepted, n.operand(a), n.operand(b)) }))
}

var (
	resizeInteger = integer(func(n *node, a, _ uint64) uint64 {
		if n.to.Bits == 1 {
			return truth(a != 0)
		}
		return uint64(n.from.natural(a))
	})
	naturalToFloat = fromInteger(func(t number, a uint64) *big.Int { return big.NewInt(t.natural(a)) })
)

// castTosa rounds a float to the nearest integer that the type holds.
func castTosa(n *node, a, b, c cell) cell {
	switch {
	case n.from.Float && n.to.Float:
		return resize(n, a, b, c)
	case n.to.Float:
		return naturalToFloat(n, a, b, c)
	case !n.from.Float:
		return resizeInteger(n, a, b, c)
	case n.to.Bits == 1:
		return n.compare(less|greater|unordered, n.operand(a), cell{})
	case n.to.Unsigned:
		n.cannotFollow("the TOSA specification does not have a cast from a float to %s", n.to.name)
	case math.IsNaN(a.float()) && a.mark < opaque:
		return n.poisoned(Cast, "casts a NaN to an %s, for which the TOSA specification gives no result", n.to.name)
	}
	return n.integerOf(func(x float64) int64 {
		x = math.RoundToEven(x)
		if x >= float64(n.to.greatest()) {
			return n.to.greatest()
		}
		return int64(max(x, float64(n.to.least())))
	}, n.operand(a))
}
