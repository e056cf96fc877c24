package eval

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// The ops of memref that make, copy and access buffers. Views are in memref_view.go.
var memrefOps = table{
	"memref.alloc": func(n *node) { n.set(allocate(n, n.dimsWith(0), heap).value()) },
	"memref.alloca": func(n *node) {
		a := allocate(n, n.dimsWith(0), stack)
		n.m.stack = append(n.m.stack, a.buffer)
		n.m.stacked += len(a.cells) * n.to.size
		if n.m.stacked > mostStack {
			n.mayBreakPromise("memref.alloca takes more than %d MiB, which the stack may not hold", mostStack>>20)
		}
		n.set(a.value())
	},
	"memref.alloca_scope": func(n *node) {
		stacked := n.m.stacked
		n.set(n.m.runScope(n.regions[0])...)
		n.m.stacked = stacked
	},
	"memref.realloc":    reallocate,
	"memref.get_global": getGlobal,
	"memref.dealloc":    func(n *node) { n.free(n.arg(0).buffer) },

	"memref.load":                             func(n *node) { loadAt(n, alignedIndices(n, 0)) },
	"memref.store":                            func(n *node) { n.setElement(n.arg(1).array, alignedIndices(n, 1), n.from, n.arg(0)) },
	"memref.copy":                             copyMemref,
	"memref.atomic_rmw":                       atomicUpdate,
	"memref.generic_atomic_rmw":               genericAtomicUpdate,
	"memref.extract_aligned_pointer_as_index": addressOf,
	"memref.prefetch":                         func(*node) {},

	"memref.dim tensor.dim":   dimension,
	"memref.rank tensor.rank": func(n *node) { n.setInt(len(n.arg(0).shape)) },
}

func indicesFrom(n *node, first int) []int { return n.intArgs(first, len(n.operands)-first, asIndex) }

func loadAt(n *node, index []int) {
	var lanes []int
	if t := n.Results[0].Type; t[0] == 'v' {
		lanes = append([]int{}, n.dims()...)
	}
	n.set(n.element(n.arg(0).array, index, lanes, n.to))
}

// lanesOf returns how many scalars an element of a memref type has.
func lanesOf(t mlirtext.Shaped) int {
	element, _ := t.Element.Shaped()
	return element.Count()
}

// allocate returns a buffer with the layout of the op's result, and nothing in it.
func allocate(n *node, shape []int, by owner) *array {
	checkSizes(n, shape)
	t := n.shapeOf(n.Results[0])
	strides, offset, strided := layoutOf(t)
	size := count(shape)
	if !strings.Contains(t.Extra, "strided") {
		strides, offset = rowMajor(shape), 0
	} else if size > 0 {
		size = offset + 1
		if offset < 0 || slices.ContainsFunc(strides, func(stride int) bool { return stride < 0 }) {
			n.cannotFollow("%s is not followed with a dynamic layout", n.Name)
		}
		for i, stride := range strides {
			size += stride * (shape[i] - 1)
		}
	}
	a := n.m.newArray([]int{size}, lanesOf(t))
	empty := n.unspecified("allocates memory that is read before it is written")
	for i := range a.cells {
		a.cells[i] = empty
	}
	a.shape, a.strides, a.offset = shape, strides, offset
	a.owner, a.mapped, a.bytes = by, !strided, t.Element == "i8"
	a.alignment = alignmentOf(n, n.Op, by)
	return a
}

func reallocate(n *node) {
	old, grown := n.arg(0).array, allocate(n, n.dimsWith(1), heap)
	for i := range min(len(old.cells), len(grown.cells)) {
		grown.cells[i] = n.load(old.buffer, i)
	}
	n.free(old.buffer)
	n.set(grown.value())
}

func getGlobal(n *node) {
	name := symbolOf(n.Attr("name"))
	if n.m.globals[name] == nil {
		definition, a := n.m.symbols[name], allocate(n, n.dims(), global)
		a.alignment = alignmentOf(n, definition, global)
		switch initial := definition.Attr("initial_value"); {
		case !definition.HasAttr("initial_value"):
			a.escaped = n.unknown("the global @" + name + " is defined elsewhere").mark
		case initial != "" && initial != "unit":
			v, _ := n.constantOf(initial)
			for index := range positions(a.shape) {
				a.cells[a.place(index)] = v.at(index...)
			}
		}
		a.readOnly = definition.HasAttr("constant") || definition.HasAttr("const_specifier")
		n.m.globals[name] = a
		if n.m.doubts.globalsEscaped && !a.readOnly {
			a.escaped = n.opaque(n.m.doubts.reason).mark
		}
	}
	n.set(n.m.globals[name].value())
}

func copyMemref(n *node) {
	from, to := n.arg(0).array, n.arg(1).array
	elements := n.snapshot(from, n.from)
	if from.buffer == to.buffer &&
		(from.place(make([]int, len(from.shape))) != to.place(make([]int, len(to.shape))) || !slices.Equal(from.strides, to.strides)) {
		if overlap(n, from, to) {
			n.doubtAll("memref.copy copies between views that overlap, on which its documentation is silent")
		}
	}
	n.overwrite(to, elements, n.from)
}

// addressOf gives the buffer away, since a pointer can be made of its address.
func addressOf(n *node) {
	address := n.opaque("it uses the address of a buffer")
	n.m.expose(n.arg(0), n.Operands[0].Type, n.Op, address.mark)
	n.set(value{cell: address})
}

func dimension(n *node) {
	shape, dim := n.arg(0).shape, n.intArg(1, asIndex)
	if dim < 0 || dim >= len(shape) {
		n.fail(OutOfBounds, "asks for dimension %d of a value of rank %d, but the index must be less than the rank", dim, len(shape))
	}
	n.setInt(shape[dim])
}
