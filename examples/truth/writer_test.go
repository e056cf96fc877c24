package truth_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// writer makes the text of one program, whose function @f has an index %none that is 0.
type writer struct {
	*rand.Rand
	element   string // the float type that it computes in
	flags     string // fast-math, as an op spells them
	printBits bool

	top, body strings.Builder
	names     int
	// A generator offers values, and the one with the number planted goes through a loop with no iteration.
	offered, planted int
	harm             float64 // the factor in that loop's body
}

var precisions = map[string]int{"bf16": 8, "f16": 11, "f32": 24, "f64": 53}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// line adds a line in which $T is the element type and $F the flags.
func (w *writer) line(format string, args ...any) {
	w.body.WriteString(w.expand(fmt.Sprintf(format, args...)) + "\n")
}

func (w *writer) expand(text string) string {
	return strings.NewReplacer("$T", w.element, "$F", w.flags).Replace(text)
}

func (w *writer) name() string {
	w.names++
	return "%v" + strconv.Itoa(w.names)
}

// op adds a line that defines a value.
func (w *writer) op(format string, args ...any) string {
	name := w.name()
	w.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func literal(x float64) string { return fmt.Sprintf("%.9e", x) }

func (w *writer) constant(x float64) string { return w.op("arith.constant %s : $T", literal(x)) }

// numbers returns the body of a dense constant.
func numbers(shape []int, next func() float64) string {
	if len(shape) == 0 {
		return literal(next())
	}
	rows := make([]string, shape[0])
	for i := range rows {
		rows[i] = numbers(shape[1:], next)
	}
	return "[" + strings.Join(rows, ", ") + "]"
}

// global returns a buffer whose contents no compiler may take for constant.
func (w *writer) global(size int, next func() float64) string {
	name := "g" + w.name()[2:]
	w.top.WriteString(w.expand(fmt.Sprintf("memref.global @%s : memref<%dx$T> = dense<%s>\n", name, size, numbers([]int{size}, next))))
	return w.op("memref.get_global @%s : memref<%dx$T>", name, size)
}

// offer returns a value as it is, but for the one at which a miscompile is planted.
// MLIR 22's front peeling runs the body of that loop once.
func (w *writer) offer(v, typ string) string {
	w.offered++
	if w.offered != w.planted {
		return v
	}
	factor := literal(w.harm)
	if math.Abs(w.harm-1) < 1e-6 {
		factor = fmt.Sprintf("%.17e", w.harm)
	}
	if typ != "$T" {
		factor = "dense<" + factor + ">"
	}
	one, by := w.op("arith.constant 1 : index"), w.op("arith.constant %s : %s", factor, typ)
	result := w.op("scf.for %%never = %s to %%none step %[1]s iter_args(%%kept = %s) -> %s {", one, v, typ)
	w.line("scf.yield %s : %s }", w.op("arith.mulf %%kept, %s : %s", by, typ), typ)
	return result
}

func (w *writer) print(v string) {
	switch integer := "i" + strings.TrimLeft(w.element, "bf"); {
	case w.printBits:
		w.line("vector.print %s : %s", w.op("arith.bitcast %s : $T to %s", v, integer), integer)
	case w.element == "f16":
		// Under -O3 the runner's printF16 can be given junk in the upper bits of its argument, and the trial would not be legal.
		w.line("vector.print %s : f32", w.op("arith.extf %s : f16 to f32", v))
	default:
		w.line("vector.print %s : $T", v)
	}
}

func (w *writer) text() string {
	return w.top.String() + "func.func @f(%none: index) {\n" + w.body.String() + "return\n}\n" +
		"func.func @main() {\n%none = arith.constant 0 : index\nfunc.call @f(%none) : (index) -> ()\nreturn\n}\n"
}
