package truth_test

import (
	"fmt"
	"math"
)

// These generators keep every value far from overflow and from the poles of functions, so that nnan and ninf hold.

// term is a value with the greatest size that it can have.
type term struct {
	name string
	size float64
}

const greatestTerm = 200

// writeFormula makes expressions of a few inputs, in which each op has the writer's flags.
func writeFormula(w *writer) {
	const inputs = 6
	buffer := w.global(inputs, func() float64 { return oneOf(w.Rand, -1.0, 1) * (0.25 + 2*w.Float64()) })
	for range 1 + w.IntN(3) {
		w.print(w.offer(w.expression(buffer, inputs, 2+w.IntN(3)).name, "$T"))
	}
}

func (w *writer) expression(buffer string, inputs, depth int) term {
	if depth == 0 && w.IntN(3) == 0 {
		return term{w.constant(0.1 + 3*w.Float64()), 3.1}
	}
	if depth == 0 {
		return term{w.op("affine.load %s[%d] : memref<%dx$T>", buffer, w.IntN(inputs), inputs), 2.25}
	}
	a := w.expression(buffer, inputs, depth-1)
	if w.IntN(4) == 0 {
		return w.function(a)
	}
	b := w.expression(buffer, inputs, w.IntN(depth))
	if w.IntN(3) == 0 {
		a.name = w.offer(a.name, "$T")
	}
	switch choice := w.IntN(8); {
	case choice < 3 && a.size*b.size < greatestTerm:
		return term{w.op("arith.mulf %s, %s $F : $T", a.name, b.name), a.size * b.size}
	case choice == 3:
		return term{w.op("arith.divf %s, %s $F : $T", a.name, w.aboveOne(b)), a.size}
	}
	return term{w.op("%s %s, %s $F : $T", oneOf(w.Rand, "arith.addf", "arith.subf"), a.name, b.name), a.size + b.size}
}

func (w *writer) aboveOne(t term) string {
	return w.op("arith.addf %s, %s $F : $T", w.op("math.absf %s $F : $T", t.name), w.constant(1))
}

func (w *writer) function(t term) term {
	switch name := oneOf(w.Rand, "sin", "cos", "tanh", "atan", "erf", "exp", "log", "sqrt", "rsqrt", "cbrt", "log2", "expm1"); name {
	case "exp", "expm1":
		return term{w.op("math.%s %s $F : $T", name, w.op("math.tanh %s $F : $T", t.name)), math.E}
	case "log", "log2", "sqrt", "rsqrt", "cbrt":
		return term{w.op("math.%s %s $F : $T", name, w.aboveOne(t)), t.size + 1}
	default:
		return term{w.op("math.%s %s $F : $T", name, t.name), 2}
	}
}

// writeLoop makes sums, dot products and recurrences, each of which may feed the next.
func writeLoop(w *writer) {
	size := oneOf(w.Rand, 8, 37, 256, 1000, 3000)
	if precisions[w.element] < 16 {
		size = min(size, 1000)
	}
	next := oneOf(w.Rand, w.Float64, func() float64 { return 2*w.Float64() - 1 }, func() float64 { return 0.1 })
	xs, ys := w.global(size, next), w.global(size, w.Float64)
	carried := w.offer(w.op("affine.load %s[0] : memref<%dx$T>", ys, size), "$T")
	for range 1 + w.IntN(2) {
		result := w.op("affine.for %%i = 0 to %d iter_args(%%sum = %s) -> $T {", size, carried)
		load := func(buffer string) string { return w.op("affine.load %s[%%i] : memref<%dx$T>", buffer, size) }
		x, sum := load(xs), "%sum"
		switch w.IntN(4) {
		case 0:
			x = w.op("arith.mulf %s, %s $F : $T", x, load(ys))
		case 1:
			x = w.op("math.%s %s $F : $T", oneOf(w.Rand, "exp", "sin", "tanh"), x)
		case 2:
			sum = w.op("arith.mulf %%sum, %s $F : $T", load(ys))
		}
		w.line("affine.yield %s : $T }", w.op("arith.addf %s, %s $F : $T", sum, x))
		carried = w.offer(result, "$T")
	}
	w.print(carried)
}

// writeModel makes dense layers with activations, in TOSA or in linalg, and prints some of the last.
func writeModel(w *writer) {
	width, inTosa := oneOf(w.Rand, 4, 16, 48), w.element != "f64" && w.IntN(2) == 0
	row, matrix := fmt.Sprintf("tensor<1x1x%dx$T>", width), fmt.Sprintf("tensor<1x%dx%[1]dx$T>", width)
	tensor := func(body, typ string) string {
		if inTosa {
			return w.op(`"tosa.const"() <{values = dense<%s> : %s}> : () -> %[2]s`, body, typ)
		}
		return w.op("arith.constant dense<%s> : %s", body, typ)
	}
	weight := func() float64 { return w.NormFloat64() * math.Sqrt(1.5/float64(width)) }
	x := tensor(numbers([]int{1, 1, width}, w.NormFloat64), row)
	zeros := tensor("0.0", row)
	weights := tensor(numbers([]int{1, width, width}, weight), matrix)
	for range 1 + w.IntN(6) {
		activation := oneOf(w.Rand, "maximum", "tanh", "erf")
		switch {
		case inTosa:
			zero := tensor("0.0", "tensor<1x$T>")
			x = w.op("tosa.matmul %s, %s, %s, %[3]s : (%s, %s, tensor<1x$T>, tensor<1x$T>) -> %[4]s", x, weights, zero, row, matrix)
		default:
			x = w.op("linalg.batch_matmul ins(%s, %s : %s, %s) outs(%s : %[3]s) -> %[3]s", x, weights, row, matrix, zeros)
		}
		switch x = w.offer(x, row); {
		case inTosa && activation == "maximum":
			x = w.op("tosa.maximum %s, %s : (%s, %[3]s) -> %[3]s", x, zeros, row)
		case inTosa:
			x = w.op("tosa.%s %s : (%s) -> %[3]s", activation, x, row)
		case activation == "maximum":
			x = w.op("arith.maximumf %s, %s $F : %s", x, zeros, row)
		default:
			x = w.op("math.%s %s $F : %s", activation, x, row)
		}
	}
	for i := range min(width, 1+w.IntN(8)) {
		w.print(w.offer(w.op("tensor.extract %s[%%none, %%none, %s] : %s", x, w.op("arith.constant %d : index", i), row), "$T"))
	}
}

// writeCastUnderSum adds a truth value to a long sum. MLIR 21 folds its cast to -1.
func writeCastUnderSum(w *writer) {
	terms := oneOf(w.Rand, 10, 200, 2000, 20000)
	truths := w.op(`"tosa.const"() <{values = dense<true> : tensor<4xi1>}> : () -> tensor<4xi1>`)
	truth := w.op("tosa.reduce_any %s {axis = 0 : i32} : (tensor<4xi1>) -> tensor<1xi1>", truths)
	number := w.op("tosa.cast %s : (tensor<1xi32>) -> tensor<1x$T>", w.op("tosa.cast %s : (tensor<1xi1>) -> tensor<1xi32>", truth))
	many := w.op(`"tosa.const"() <{values = dense<%s> : tensor<%dx$T>}> : () -> tensor<%[2]dx$T>`, literal(0.1+2*w.Float64()), terms)
	sum := w.op("tosa.reduce_sum %s {axis = 0 : i32} : (tensor<%dx$T>) -> tensor<1x$T>", many, terms)
	total := w.op("tosa.add %s, %s : (tensor<1x$T>, tensor<1x$T>) -> tensor<1x$T>", sum, number)
	w.print(w.op("tensor.extract %s[%%none] : tensor<1x$T>", total))
}
