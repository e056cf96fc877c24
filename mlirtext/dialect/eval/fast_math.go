package eval

import (
	"math"

	"mlir-reduce-diff/mlirtext/floats"
)

// This file has what fast-math flags mean for any op, as LLVM's LangRef has it, and the like liberties of TOSA.

// fastMath makes an operation on floats heed the flags of its op.
func fastMath(f scalarOp) scalarOp {
	checking := checkingFlags(f)
	return func(n *node, a, b, c cell) cell {
		if n.flags == 0 {
			return f(n, a, b, c)
		}
		return n.flushed(checking(n, n.operand(a), n.operand(b), n.operand(c)), n.to.format)
	}
}

// checkingFlags adds to an operation what nnan, ninf and nsz mean.
func checkingFlags(f scalarOp) scalarOp {
	eitherZero := func(n *node, c cell) cell {
		if n.has(noSignedZeros) && c.float() == 0 {
			return n.eitherSign(c, "the flag nsz on %s makes the sign of a zero insignificant")
		}
		return c
	}
	return func(n *node, a, b, c cell) cell {
		x, y := eitherZero(n, a), b
		if len(n.operands) > 1 {
			y = eitherZero(n, b)
		}
		result := eitherZero(n, f(n, x, y, c))
		return checkFinite(n, result, a, b, c, result)
	}
}

func checkFinite(n *node, result cell, floats ...cell) cell {
	if !n.has(noNaNs|noInfinities) || result.mark >= opaque {
		return result
	}
	for _, c := range floats {
		switch x := c.float(); {
		case n.has(noNaNs) && math.IsNaN(x):
			return n.poisoned(Poison, "meets a NaN under nnan, which gives poison")
		case n.has(noInfinities) && math.IsInf(x, 0):
			return n.poisoned(Poison, "meets %v under ninf, which gives poison", x)
		}
	}
	return result
}

// operand returns a float as the op may take it: before the rounding that its producer may skip too, or flushed to zero.
func (n *node) operand(c cell) cell {
	if c.mark >= opaque {
		return c
	}
	c = n.flushed(c, n.from.format)
	if !n.has(contract) || c.detail == 0 || n.reordering() != 0 && c.detail >= firstForm {
		return c
	}
	rule := "the flag contract on %s lets it skip the rounding of an operand"
	switch n.Dialect() {
	case "tosa", "stablehlo", "chlo":
		rule = "%s may take an operand in a higher precision"
	case "vector", "linalg":
		rule = "%s may fuse its multiplications and additions"
	}
	x, format := c.float(), n.from.format
	rounding := format.Epsilon()*math.Abs(x) + format.Least() // infinite after an overflow, which may be skipped too
	if format == floats.F64 {
		rounding *= 2 // or it would be lost in a float64
	}
	if s := n.m.sample; s != nil {
		return floatCell(x + s.noise(rounding))
	}
	c.detail = 0
	return n.widened(c, rounding, n.openBy(n.ruleOf(contract, rule)))
}

// flushed returns a float that, if it is subnormal and the op may flush it, may be taken for zero.
func (n *node) flushed(c cell, format floats.Format) cell {
	if !n.has(flushesSubnormals) || format == 0 {
		return c
	}
	switch x := c.float(); {
	case x == 0 || !(math.Abs(x)-c.errorBound < format.LeastNormal()):
	case n.m.sample == nil:
		rule := n.ruleOf(flushesSubnormals, "%s may flush a subnormal number to zero")
		return n.widened(c, max(0, math.Abs(x)-c.errorBound), n.openBy(rule))
	case n.m.sample.flushes:
		c.bits &= signBit
	}
	return c
}

// reordering returns the mark of the rule, if there is one, under which the op's floats may be combined in another order.
func (n *node) reordering() mark {
	switch m := n.m; {
	case n.has(reassociate):
		return n.openBy("the flag reassoc on %s allows any algebraically equal form")
	case n.has(reduces):
		return n.openBy("%s may reduce in any order")
	case m.unordered != 0:
		return m.unordered
	case m.Reassociation != "" && n.Name == "vector.reduction":
		return n.openBy("the option " + m.Reassociation + " allows any order of the operations of %s")
	}
	return 0
}

// inAnyOrder runs some of the op's work with the order of its float operations left open.
func (n *node) inAnyOrder(work func()) {
	outer := n.m.unordered
	n.m.unordered = n.openBy("%s may reduce in any order")
	work()
	n.m.unordered = outer
}
