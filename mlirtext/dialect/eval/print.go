package eval

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// This file prints as the runner's libraries do.

const mostOutput = 16 << 20

func (m *machine) print(text string) {
	m.effects++
	m.lines += strings.Count(text, "\n")
	if len(m.output)+len(text) > mostOutput || m.lines >= mostLines {
		giveUp("it prints more than %d MiB or %d lines", mostOutput>>20, mostLines)
	}
	m.output = append(m.output, text...)
}

func (n *node) printScalar(c cell, t number) {
	m := n.m
	m.spend(4)
	text := t.spell(n.defined(c, printed))
	switch c.mark.class() {
	case loose:
		m.prediction.add(printedNumber{looseNumber: m.looseNumber(c, t), length: len(text)}, len(m.output))
	case opaque:
		n.unchecked("%s", m.noteOf(c.mark).text)
		m.prediction.add(printedNumber{unknown: true, length: len(text)}, len(m.output))
	}
	m.print(text)
}

func (t number) spell(c cell) string {
	switch x := c.float(); {
	case t.Float && math.IsNaN(x) && math.Signbit(x):
		return "-nan"
	case t.Float && math.IsNaN(x):
		return "nan"
	case t.Float && math.IsInf(x, 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(x)), "+")
	case t.Float:
		return strconv.FormatFloat(x, 'g', 6, 64)
	case t.Unsigned || t.name == "index":
		return strconv.FormatUint(c.bits, 10)
	}
	return strconv.FormatInt(t.natural(c.bits), 10)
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

func printMemref(n *node, title string, t number) {
	a, m := n.arg(0).array, n.m
	if count(a.shape) == 0 {
		n.fail(OutOfBounds, "prints a memref with no elements, of which the runner reads one all the same")
	}
	rank := len(a.shape)
	m.print(fmt.Sprintf("%s base@ = ADDR rank = %d offset = %d sizes = %s strides = %s data = \n",
		title, rank, a.offset, list(a.shape), list(a.strides)))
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
		n.printElement(n.read(a, a.place(index), n.from), t)
	}
	m.print(strings.Repeat("]", max(rank, 1)) + "\n")
}

// printElement prints an element of the op's operand, which the library takes for one of a type of the same size.
func (n *node) printElement(c cell, t number) {
	if t.format != n.from.format {
		reading := *n
		reading.to = t
		c = bitcast(&reading, c, cell{}, cell{})
	}
	switch {
	case t.isComplex():
		parts, part := t.boxes.parts(c), n.m.partOf(t.name)
		n.m.print("(")
		n.printScalar(parts[0], part)
		n.m.print(",")
		n.printScalar(parts[1], part)
		n.m.print(")")
	case t.Bits == 8: // a character
		n.m.print(string([]byte{byte(n.defined(n.defined(c, printed), asIndex).bits)}))
	default:
		n.printScalar(c, t)
	}
}

// printResult prints what the entry returns. The runner writes that past C's buffer, so it may come before the rest.
func (m *machine) printResult(body region, result value) {
	exit := body[slices.IndexFunc(body, func(b *block) bool { return b.last().Name == "func.return" })].last()
	exit.defined(result.cell, printed)
	if len(m.output) > 0 || exit.from.Float {
		m.prediction.gap = &gap{endless: true}
		return
	}
	exit.printScalar(result.cell, exit.from)
	m.print("\n")
}
