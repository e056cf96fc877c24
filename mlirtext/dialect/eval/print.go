package eval

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// This file prints as the runner's libraries do.

const mostOutput = 16 << 20

func (m *machine) print(text string) {
	m.effects++
	if m.output = append(m.output, text...); len(m.output) > mostOutput {
		giveUp("it prints more than %d MiB", mostOutput>>20)
	}
}

func (n *node) printScalar(c cell, t number) {
	m := n.m
	m.spend(4)
	if n.defined(c, printed).mark.class() == loose {
		if m.prediction.numbers == nil {
			m.prediction.numbers = map[int]looseNumber{}
		}
		m.prediction.numbers[len(m.output)] = looseNumber{c, m.choicesOf(c), t, m.ruleOf(c.mark)}
	}
	switch x := c.float(); {
	case t.Float && math.IsNaN(x):
		m.print("nan")
	case t.Float && math.IsInf(x, 0):
		m.print(strings.TrimPrefix(strings.ToLower(fmt.Sprint(x)), "+"))
	case t.Float:
		m.print(strconv.FormatFloat(x, 'g', 6, 64))
	case t.Unsigned || t.name == "index":
		m.print(strconv.FormatUint(c.bits, 10))
	default:
		m.print(strconv.FormatInt(t.natural(c.bits), 10))
	}
}

var punctuation = map[string]string{"": "\n", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}

func printVector(n *node) {
	var printAll func(cells []cell, shape []int)
	printAll = func(cells []cell, shape []int) {
		if len(shape) == 0 {
			n.printScalar(cells[0], n.from)
			return
		}
		n.m.print("( ")
		for i, size := 0, len(cells)/shape[0]; i < shape[0]; i++ {
			n.m.print(strings.Repeat(", ", min(i, 1)))
			printAll(cells[i*size:(i+1)*size], shape[1:])
		}
		n.m.print(" )")
	}
	switch {
	case n.HasAttr("stringLiteral"):
		n.m.print(mlirtext.Unquote(n.Attr("stringLiteral")))
		return
	case len(n.operands) == 0:
	case n.arg(0).array == nil:
		n.printScalar(n.arg(0).cell, n.from)
	case len(n.arg(0).shape) == 0:
		printAll(n.arg(0).cells, []int{1})
	default:
		printAll(n.arg(0).cells, n.arg(0).shape)
	}
	n.m.print(punctuation[keyword(n.Attr("punctuation"))])
}

// printedTypes has the type that each suffix of a function of the library stands for.
var printedTypes = map[string]mlirtext.Type{
	"I8": "i8", "I16": "i16", "I32": "i32", "I64": "i64", "U64": "index", "Ind": "index", "F16": "f16", "BF16": "bf16", "F32": "f32", "F64": "f64",
}

var (
	printer      = regexp.MustCompile(`^print(Memref(\dd)?)?(\w+)$`)
	textPrinters = map[string]string{"printNewline": "\n", "printComma": ", ", "printOpen": "( ", "printClose": " )"}
)

func callLibrary(n *node, name string) {
	if text, ok := textPrinters[name]; ok {
		n.m.print(text)
		return
	}
	match := printer.FindStringSubmatch(name)
	if match == nil || len(n.operands) != 1 {
		giveUp("there are no rules for the function @%s", name)
	}
	t, known := numberOf(printedTypes[match[3]])
	shape, ranked := n.shapeOf(n.Operands[0]), match[2] != ""
	switch isMemref := shape.Kind == "memref" || shape.Kind == "tensor"; {
	case !known || t.Bits != n.from.Bits || t.Float != n.from.Float || t.Float && t != n.from || isMemref != (match[1] != "") ||
		isMemref && (shape.Unranked == ranked || lanesOf(shape) != 1):
		giveUp("there are no rules for the function @%s on %s", name, n.Operands[0].Type)
	case isMemref && ranked:
		printMemref(n, "Memref", t)
	case isMemref:
		printMemref(n, "Unranked Memref", t)
	default:
		n.printScalar(n.arg(0).cell, t)
	}
}

func printMemref(n *node, title string, t number) {
	a, m := n.arg(0).array, n.m
	if count(a.shape) == 0 {
		giveUp("it prints a memref with no elements")
	}
	rank := len(a.shape)
	m.print(fmt.Sprintf("%s base@ = ADDR rank = %d offset = %d sizes = %s strides = %s data = \n", title, rank, a.offset, list(a.shape), list(a.strides)))
	for index := range positions(a.shape) {
		restarted := rank
		for restarted > 0 && index[restarted-1] == 0 {
			restarted--
		}
		switch restarted {
		case 0:
			m.print(strings.Repeat("[", max(rank, 1)))
		case rank:
			m.print(", " + strings.Repeat(" ", rank))
		default:
			m.print(strings.Repeat("]", rank-restarted) + ", \n" + strings.Repeat(" ", restarted) + strings.Repeat("[", rank-restarted))
		}
		if c := n.read(a, a.place(index), n.from); t.Bits == 8 {
			m.print(string([]byte{byte(n.defined(n.defined(c, printed), asIndex).bits)})) // the library takes it for a character
		} else {
			n.printScalar(c, t)
		}
	}
	m.print(strings.Repeat("]", max(rank, 1)) + "\n")
}

// printResult prints what the entry returns. The runner writes that past C's buffer, so it may come before the rest.
func (m *machine) printResult(body region, result value) {
	exit := body[slices.IndexFunc(body, func(b *block) bool { return b.last().Name == "func.return" })].last()
	if exit.defined(result.cell, printed); len(m.output) > 0 || exit.from.Float {
		m.unpredicted = true
		return
	}
	exit.printScalar(result.cell, exit.from)
	m.print("\n")
}
