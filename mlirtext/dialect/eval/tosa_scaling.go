package eval

// This file has the ops of TOSA that compute in fixed point.

func lookUp(n *node) {
	entries := n.arg(1).cells
	t := n.typeOf(1)
	entry := func(i int64) int64 {
		checkIndex(n, "reads", []int{int(i)}, []int{len(entries)})
		return t.signed(n.defined(entries[i], asIndex).bits)
	}
	broadcasting(1, integer(func(n *node, a, _ uint64) uint64 {
		x := n.from.signed(a) - n.from.least()
		if n.from.Bits == 8 {
			return uint64(entry(x))
		}
		base, slope := entry(x>>7), entry(x>>7+1)-entry(x>>7)
		if !t.fits(slope) {
			n.failAfter(Overflow, "has neighbouring entries that are %d apart"+required, slope)
		}
		return uint64(base<<7 + slope*(x&0x7f))
	}))(n)
}

// scaled is the specification's apply_scale_32, or its apply_scale_16.
func scaled(n *node, x, multiplier, shift int64, scale32, doubleRound bool) int64 {
	switch {
	case multiplier < 0:
		n.failAfter(Overflow, "has the negative multiplier %d"+required, multiplier)
	case shift < 2 || shift > 62:
		n.failAfter(Shift, "has the shift %d, outside 2 to 62"+required, shift)
		return 0
	case scale32 && (x < -1<<(shift-1) || x >= 1<<(shift-1)):
		n.failAfter(Overflow, "scales %d, which does not fit the %d bits of its shift"+required, x, shift)
	}
	round := int64(1) << (shift - 1)
	if doubleRound && shift > 31 {
		round += (1 - 2*int64(truth(x < 0))) << 30
	}
	result := (x*multiplier + round) >> shift
	if !int32Type.fits(result) {
		n.failAfter(Overflow, "scales %d to %d, which does not fit an i32"+required, x, result)
	}
	return result
}

// applyScale is the op that the lowering of a rescale leaves for each element.
func applyScale(n *node, x, multiplier, shift cell) cell {
	double := isSet(n, "double_round") || keyword(n.Attr("rounding_mode")) == "DOUBLE_ROUND"
	amount := int64(n.defined(shift, asIndex).bits)
	return integer(func(n *node, a, b uint64) uint64 {
		return uint64(scaled(n, n.from.signed(a), n.typeOf(1).signed(b), amount, n.from.Bits <= 32, double))
	})(n, x, multiplier, cell{})
}

func rescale(n *node) {
	numbers := func(operand int, name string) []int {
		if operand >= len(n.operands) {
			return n.ints(name)
		}
		t := n.typeOf(operand)
		return n.definedInts(n.arg(operand).array, t, asSize)
	}
	multipliers := numbers(1, "multiplier")
	shifts := numbers(2, "shift")
	source := n.arg(0).array
	from, to := n.from, n.to
	from.Unsigned, to.Unsigned = from.Unsigned || isSet(n, "input_unsigned"), to.Unsigned || isSet(n, "output_unsigned")
	zeroOf := func(operand int, name string, t number) int64 {
		return t.natural(uint64(parameter(n, operand, name)) & t.mask())
	}
	inputZero, outputZero := zeroOf(3, "input_zp", from), zeroOf(4, "output_zp", to)
	least, greatest := to.least(), to.greatest()
	if to.Unsigned {
		least, greatest = 0, int64(to.mask())
	}
	double := isSet(n, "double_round") || keyword(n.Attr("rounding_mode")) == "DOUBLE_ROUND"
	n.setBuilt(source.shape, func(index []int) cell {
		channel := 0
		if len(multipliers) > 1 {
			channel = index[len(index)-1]
		}
		return integer(func(n *node, a, _ uint64) uint64 {
			x := scaled(n, from.natural(a)-inputZero, int64(multipliers[channel]), int64(shifts[channel]), isSet(n, "scale32"), double)
			return uint64(min(max(checkedAdd(n, int32Type, x, outputZero), least), greatest))
		})(n, source.at(index...), cell{}, cell{})
	})
}
