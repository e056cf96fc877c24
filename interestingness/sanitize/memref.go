package sanitize

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext/floats"
)

const (
	maxRank      = 64
	elementSteps = 4 // the cost of one element to a library function
)

// view is a memref descriptor that has been read.
type view struct {
	data           cell
	offset         int64
	sizes, strides []int64
	elementBytes   uint64
}

// newView reads the fields of a descriptor, which field returns by their numbers.
func (c invocation) newView(rank int, elementBytes uint64, field func(i int) cell) view {
	v := view{data: field(1), offset: int64(c.defined(field(2), c.op, asAddress)), elementBytes: elementBytes}
	for i := range rank {
		v.sizes = append(v.sizes, int64(c.defined(field(3+i), c.op, asSize)))
		v.strides = append(v.strides, int64(c.defined(field(3+rank+i), c.op, asAddress)))
	}
	return v
}

func (c invocation) rankedView(rank, descriptor cell, elementBytes uint64) view {
	if c.defined(rank, c.op, asSize) > maxRank {
		panic(unknown("a memref of rank %d is not interpreted", int64(rank.bits)))
	}
	return c.newView(int(rank.bits), elementBytes, func(i int) cell { return c.peek(c.op, descriptor.plus(8*uint64(i)), 8) })
}

// unrankedView reads a memref through a pointer to its rank and descriptor.
func (c invocation) unrankedView(p cell, elementBytes uint64) view {
	return c.rankedView(c.peek(c.op, p, 8), c.peek(c.op, p.plus(8), 8), elementBytes)
}

func (v view) empty() bool { return slices.ContainsFunc(v.sizes, func(n int64) bool { return n <= 0 }) }

func (v view) at(index []int64) cell {
	offset := v.offset
	for i, n := range index {
		offset += n * v.strides[i]
	}
	return v.data.plus(uint64(offset) * v.elementBytes)
}

// indices yields the index of each element in row-major order, in one slice that it reuses.
func (v view) indices() iter.Seq[[]int64] {
	return func(yield func([]int64) bool) {
		if v.empty() {
			return
		}
		for index := make([]int64, len(v.sizes)); yield(index); {
			dim := len(index) - 1
			for ; dim >= 0 && index[dim] == v.sizes[dim]-1; dim-- {
				index[dim] = 0
			}
			if dim < 0 {
				return
			}
			index[dim]++
		}
	}
}

func copyMemref(c invocation) {
	size := c.size(0)
	from, to := c.unrankedView(c.args[1], size), c.unrankedView(c.args[2], size)
	if len(from.sizes) != len(to.sizes) || slices.ContainsFunc(from.sizes, func(n int64) bool { return n < 0 }) {
		panic(unknown("memrefCopy is called with a negative size or with different ranks"))
	}
	for index := range from.indices() {
		c.spend(elementSteps)
		c.copyBytes(c.op, to.at(index), from.at(index), size)
	}
}

// elementPrinter is how printMemref prints one type of element.
type elementPrinter struct {
	bytes   int // of a scalar; a complex number has two
	format  appender
	complex bool
	// plain says that the function also exists without the C interface.
	plain bool
	ranks []int // those with a function of their own, such as printMemref1dF32
}

func appendSignedOf(width int) appender {
	return func(text []byte, n uint64) []byte { return appendSigned(text, uint64(signed(n, width))) }
}

var elementPrinters = map[string]elementPrinter{
	"I8":   {bytes: 1, format: func(text []byte, n uint64) []byte { return append(text, byte(n)) }, ranks: []int{1}},
	"I16":  {bytes: 2, format: appendSignedOf(16)},
	"I32":  {bytes: 4, format: appendSignedOf(32), plain: true, ranks: []int{1}},
	"I64":  {bytes: 8, format: appendSigned, plain: true, ranks: []int{1}},
	"Ind":  {bytes: 8, format: appendUnsigned, plain: true, ranks: []int{1}},
	"F16":  {bytes: 2, format: appendFormat(floats.F16)},
	"BF16": {bytes: 2, format: appendFormat(floats.BF16)},
	"F32":  {bytes: 4, format: appendFormat(floats.F32), plain: true, ranks: []int{0, 1, 2, 3, 4}},
	"F64":  {bytes: 8, format: appendFormat(floats.F64), plain: true, ranks: []int{1}},
	"C32":  {bytes: 4, format: appendFormat(floats.F32), complex: true, plain: true, ranks: []int{1}},
	"C64":  {bytes: 8, format: appendFormat(floats.F64), complex: true, plain: true, ranks: []int{1}},
}

var memrefPrinters = makeMemrefPrinters()

func makeMemrefPrinters() map[string]builtin {
	printers := map[string]builtin{}
	for suffix, e := range elementPrinters {
		size := uint64(e.bytes) << bit(e.complex)
		printers[wrapperPrefix+"printMemref"+suffix] = void("ptr", func(c invocation) {
			e.print(c, "Unranked Memref", c.unrankedView(c.args[0], size))
		})
		if e.plain {
			printers["printMemref"+suffix] = void("i64 ptr", func(c invocation) {
				e.print(c, "Unranked Memref", c.rankedView(c.args[0], c.args[1], size))
			})
		}
		for _, rank := range e.ranks {
			printers[fmt.Sprintf("%sprintMemref%dd%s", wrapperPrefix, rank, suffix)] = void("ptr", func(c invocation) {
				e.print(c, "Memref", c.rankedView(cell{bits: uint64(rank)}, c.args[0], size))
			})
		}
	}
	return printers
}

func commaList(numbers []int64) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ") }

func (e elementPrinter) print(c invocation, title string, v view) {
	rank := len(v.sizes)
	c.write(fmt.Appendf(nil, "%s base@ = ADDR rank = %d offset = %d sizes = %s strides = %s data = \n",
		title, rank, v.offset, commaList(v.sizes), commaList(v.strides)))
	if v.empty() {
		panic(faulty(c.op, OutOfBounds, "prints a memref with no elements, for which the runner shows garbage"))
	}
	depth := max(rank, 1)
	for index := range v.indices() {
		c.spend(elementSteps)
		// The dimensions from fresh on have just begun again.
		fresh := rank
		for fresh > 0 && index[fresh-1] == 0 {
			fresh--
		}
		switch fresh {
		case 0:
			c.writeString(strings.Repeat("[", depth))
		case rank:
			c.writeString(", ")
			c.writeString(strings.Repeat(" ", rank))
		default:
			c.writeString(strings.Repeat("]", rank-fresh) + ", \n" + strings.Repeat(" ", fresh) + strings.Repeat("[", rank-fresh))
		}
		e.printElement(c, v.at(index))
	}
	c.writeString(strings.Repeat("]", depth) + "\n")
	c.flushed = len(c.output)
}

func (e elementPrinter) printElement(c invocation, p cell) {
	scalar := func(p cell) { c.writeScalar(e.format, c.defined(c.peek(c.op, p, e.bytes), c.op, printed)) }
	if !e.complex {
		scalar(p)
		return
	}
	c.writeString("(")
	scalar(p)
	c.writeString(",")
	scalar(p.plus(uint64(e.bytes)))
	c.writeString(")")
}
