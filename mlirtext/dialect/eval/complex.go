package eval

import (
	"math"
	"math/cmplx"

	"mlir-reduce-diff/mlirtext"
)

var complexOps = table{
	"complex.constant": complexConstant,
	"complex.create":   lanewise(func(n *node, re, im, _ cell) cell { return n.m.boxes.complex(re, im) }),
	"complex.re":       lanewise(func(n *node, z, _, _ cell) cell { return n.m.boxes.parts(z)[0] }),
	"complex.im":       lanewise(func(n *node, z, _, _ cell) cell { return n.m.boxes.parts(z)[1] }),
	"complex.bitcast":  lanewise(bitcastComplex),

	"complex.add": partwise(addFloats, addFloats), "complex.sub": partwise(subtractFloats, subtractFloats),
	"complex.neg":  partwise(negateFloat, negateFloat),
	"complex.conj": partwise(func(_ *node, re, _, _ cell) cell { return re }, negateFloat),
	"complex.eq":   comparingParts(equal, and), "complex.neq": comparingParts(less|greater|unordered, or),

	"complex.mul": analytic(func(z, w complex128) complex128 { return z * w }),
	"complex.div": analytic(func(z, w complex128) complex128 { return z / w }),
	"complex.pow": analytic(cmplx.Pow), "complex.powi": analytic(cmplx.Pow),
	"complex.atan2": analytic(func(z, w complex128) complex128 { return -1i * cmplx.Log((w+1i*z)/cmplx.Sqrt(w*w+z*z)) }),

	"complex.exp": ofOne(cmplx.Exp), "complex.log": ofOne(cmplx.Log), "complex.sqrt": ofOne(cmplx.Sqrt),
	"complex.sin": ofOne(cmplx.Sin), "complex.cos": ofOne(cmplx.Cos), "complex.tan": ofOne(cmplx.Tan), "complex.tanh": ofOne(cmplx.Tanh),
	"complex.expm1": ofOne(func(z complex128) complex128 { return cmplx.Exp(z) - 1 }),
	"complex.log1p": ofOne(func(z complex128) complex128 { return cmplx.Log(1 + z) }),
	"complex.rsqrt": ofOne(func(z complex128) complex128 { return 1 / cmplx.Sqrt(z) }),
	"complex.sign":  ofOne(complexSign),
	"complex.abs":   ofOne(func(z complex128) complex128 { return complex(cmplx.Abs(z), 0) }),
	"complex.angle": ofOne(func(z complex128) complex128 { return complex(cmplx.Phase(z), 0) }),
}

func complexConstant(n *node) {
	if n.constant == nil {
		parts := mlirtext.Split(inside(n.Attr("value")))
		re, _ := n.constantOf(parts[0])
		im, _ := n.constantOf(parts[1])
		n.constant = &value{cell: n.m.boxes.complex(re.cell, im.cell)}
	}
	n.set(*n.constant)
}

func bitcastComplex(n *node, a, _, _ cell) cell {
	return n.m.madeOf(n.to.fromBytes(n.from.bytes(a)), a.mark)
}

// partwise applies one operation to the real parts, and one to the imaginary parts.
func partwise(onReal, onImaginary scalarOp) rule {
	return lanewise(func(n *node, a, b, _ cell) cell {
		z, w := n.m.boxes.parts(a), n.m.boxes.parts(b)
		return n.m.boxes.complex(onReal(n, z[0], w[0], cell{}), onImaginary(n, z[1], w[1], cell{}))
	})
}

func comparingParts(accepted int, combine scalarOp) rule {
	return lanewise(func(n *node, a, b, _ cell) cell {
		z, w := n.m.boxes.parts(a), n.m.boxes.parts(b)
		return combine(n, n.compare(accepted, z[0], w[0]), n.compare(accepted, z[1], w[1]), cell{})
	})
}

func complexSign(z complex128) complex128 {
	if z == 0 {
		return z
	}
	return z / complex(cmplx.Abs(z), 0)
}

func ofOne(f func(z complex128) complex128) rule {
	return analytic(func(z, _ complex128) complex128 { return f(z) })
}

// disc is a complex number, and how far from it the value may be.
type disc struct {
	centre complex128
	radius float64
}

func (n *node) discOf(operand int, c cell) disc {
	if operand >= len(n.operands) {
		return disc{}
	}
	if t := n.typeOf(operand); !t.isComplex() { // an exponent
		return disc{complex(float64(t.signed(c.bits)), 0), c.errorBound}
	}
	parts := n.m.boxes.parts(c)
	return disc{complex(parts[0].float(), parts[1].float()), parts[0].errorBound + parts[1].errorBound}
}

// complexRoundings is the error of a formula of a few library calls.
const complexRoundings = 32

// analytic is for an op whose formula the dialect leaves open. Its error is relative to the whole number, not to each part, and
// grows with its sensitivity to the operands. Where the formula could overflow or meets a special value, any result will do.
func analytic(f func(z, w complex128) complex128) rule {
	const rule = "the complex dialect does not fix how %s is computed"
	return lanewise(func(n *node, a, b, _ cell) cell {
		var parts [2]cell
		if worst := max(a.mark, b.mark); worst >= opaque {
			return cell{mark: worst}
		}
		n.m.spend(32)
		format, z, w := n.to.format, n.discOf(0, a), n.discOf(1, b)
		exact := f(z.centre, w.centre)
		parts[0], parts[1] = floatCell(format.Round(real(exact))), floatCell(format.Round(imag(exact)))
		allowed := complexError(n, f, z, w)
		for i, part := range parts {
			switch {
			case !isFinite(allowed) || !isModerate(n, z.centre, w.centre, exact):
				parts[i] = n.eitherSign(n.anything(part, rule), rule)
			case n.m.sample != nil:
				parts[i] = n.approximately(part, allowed/8, rule) // lowerings do far better than the bound
			default:
				parts[i] = n.eitherSign(n.approximately(part, allowed, rule), rule)
			}
		}
		if !n.to.isComplex() {
			return parts[0]
		}
		return n.m.boxes.complex(parts[0], parts[1])
	})
}

func complexError(n *node, f func(z, w complex128) complex128, z, w disc) float64 {
	relative, exact := complexRoundings*n.to.format.Epsilon(), f(z.centre, w.centre)
	size := cmplx.Abs(exact)
	if n.Name != "complex.mul" && n.Name != "complex.div" && n.Name != "complex.abs" {
		size = max(size, 1) // their formulas add and subtract numbers near 1
	}
	allowed := relative * size
	z.radius += relative * cmplx.Abs(z.centre)
	w.radius += relative * cmplx.Abs(w.centre)
	var byFirst, bySecond float64
	for _, direction := range []complex128{1 + 1i, 1 - 1i, -1 + 1i, -1 - 1i} {
		byFirst = max(byFirst, cmplx.Abs(f(z.centre+direction*complex(z.radius, 0), w.centre)-exact))
		bySecond = max(bySecond, cmplx.Abs(f(z.centre, w.centre+direction*complex(w.radius, 0))-exact))
	}
	return allowed + byFirst + bySecond + z.radius*w.radius
}

// isModerate reports whether the squares of some numbers neither overflow nor underflow.
func isModerate(n *node, numbers ...complex128) bool {
	least := math.Sqrt(n.to.format.LeastNormal())
	for _, z := range numbers {
		if size := cmplx.Abs(z); size != 0 && !(least <= size && size <= 1/least) {
			return false
		}
	}
	return true
}
