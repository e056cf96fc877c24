package harness

import (
	"fmt"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
)

var arrayPrinters = map[mlirtext.Type]string{"i32": "I32", "i64": "I64", "index": "Ind", "f32": "F32", "f64": "F64"}

// print prints a value of any type that has a parameter.
func (w *writer) print(b block, v *value) {
	p, _ := parameterOf(v.Type)
	switch shape, _ := v.Type.Shaped(); {
	case p.isSparse():
		shape.Extra = ""
		w.print(b, b.value("sparse_tensor.convert", shape.Type(), v))
	case p.isArray() && shape.Static() && shape.Count() == 0:
	case p.isArray() && shape.Unranked:
		w.printUnranked(b, v, p)
	case p.isArray() && !w.printWhole(b, v, p):
		w.printEach(b, v, p)
	case p.isArray():
	case p.parts == 2:
		half := mlirtext.Type(strings.TrimSuffix(strings.TrimPrefix(string(v.Type), "complex<"), ">"))
		w.print(b, b.value("complex.re", half, v))
		w.print(b, b.value("complex.im", half, v))
	case p.scalar.Float:
		w.printFloat(b, v, p)
	default:
		printInteger(b, v, p.scalar)
	}
}

// printWhole has the runner's library print an array, if it can. It prints junk for an empty one, and no bits of floats.
func (w *writer) printWhole(b block, v *value, p parameter) bool {
	shape, _ := v.Type.Shaped()
	rest := stridedLayout.ReplaceAllString(shape.Extra, "")
	isDynamic := !shape.Static() && !shape.Unranked
	needsBits := p.scalar.Float && w.form.Bits && !shape.Unranked
	if arrayPrinters[p.element] == "" || isDynamic || rest != "" || needsBits {
		return false
	}
	name := "printMemref" + arrayPrinters[p.element]
	unranked := mlirtext.Shaped{Kind: shape.Kind, Unranked: true, Element: p.element}.Type()
	declaration := build.Function(name, []mlirtext.Type{unranked}, nil).SetAttr("sym_visibility", `"private"`)
	declaration.Regions = []*mlirtext.Region{{Parent: declaration}}
	if shape.Kind == "tensor" {
		declaration.SetAttr("arg_attrs", `[{bufferization.access = "read"}]`) // or it may need a copy, which an unranked tensor cannot have
	}
	if existing := w.symbol(name); existing == nil {
		w.added = append([]*mlirtext.Op{declaration}, w.added...)
	} else if existing.Attr("function_type") != declaration.Attr("function_type") {
		return false
	}
	b.call(name, b.cast(shape.Kind+".cast", unranked, v))
	return true
}

// printUnranked prints an array whose elements no op can reach. If the library cannot either, the rank has to do.
func (w *writer) printUnranked(b block, v *value, p parameter) {
	if !w.printWhole(b, v, p) {
		printInteger(b, b.value(p.shape.Kind+".rank", "index", v), mlirtext.Scalar{})
	}
}

// printEach prints an array's dynamic sizes, and then its elements.
func (w *writer) printEach(b block, v *value, p parameter) {
	sizes := make([]*value, len(p.shape.Dims))
	for dim, size := range p.shape.Dims {
		if size != mlirtext.Dynamic {
			sizes[dim] = b.index(size)
			continue
		}
		sizes[dim] = b.value(p.shape.Kind+".dim", "index", v, b.index(dim))
		w.print(b, sizes[dim])
	}
	read := "memref.load"
	if p.shape.Kind == "tensor" {
		read = "tensor.extract"
	}
	b.nest(sizes, nil, func(b block, index []*value) {
		w.print(b, b.value(read, p.element, append([]*value{v}, index...)...))
	})
}

// withElement returns the type of a scalar or a vector whose numbers are of another type.
func withElement(t, element mlirtext.Type) mlirtext.Type {
	if shape, shaped := t.Shaped(); shaped {
		shape.Element = element
		return shape.Type()
	}
	return element
}

func signless(t mlirtext.Type, bits int) mlirtext.Type {
	return withElement(t, mlirtext.Type(fmt.Sprint("i", bits)))
}

var printableFloats = map[mlirtext.Type]bool{"f16": true, "bf16": true, "f32": true, "f64": true}

func (w *writer) printFloat(b block, v *value, p parameter) {
	printable := printableFloats[p.number]
	if w.form.Digits && printable {
		b.add("vector.print", []*value{v})
	}
	if !w.form.Bits && printable {
		return
	}
	bits := b.value("arith.bitcast", signless(v.Type, p.scalar.Bits), v)
	if printable { // no rule fixes the bits of a NaN
		const unordered = "14 : i64"
		isNaN := b.add("arith.cmpf", []*value{v, v}, signless(v.Type, 1)).SetAttr("predicate", unordered).Results[0]
		bits = b.value("arith.select", bits.Type, isNaN, b.integer(bits.Type, -1), bits)
	}
	printInteger(b, bits, mlirtext.Scalar{Bits: p.scalar.Bits})
}

// printInteger prints 64 bits at a time, the lowest first.
func printInteger(b block, v *value, scalar mlirtext.Scalar) {
	const widest = 64
	if scalar.Bits <= widest {
		b.add("vector.print", []*value{v})
		return
	}
	v = b.cast("builtin.unrealized_conversion_cast", signless(v.Type, scalar.Bits), v)
	for shift := 0; shift < scalar.Bits; shift += widest {
		part := b.value("arith.shrui", v.Type, v, b.integer(v.Type, int64(shift)))
		b.add("vector.print", []*value{b.value("arith.trunci", signless(v.Type, widest), part)})
	}
}
