package eval

import (
	"math/bits"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// This file checks what a program promises the compiler.

var promiseOps = table{
	"memref.assume_alignment": func(n *node) {
		n.checkAlignment(n.arg(0).array, make([]int, len(n.arg(0).shape)), n.from)
		n.set(n.arg(0))
	},
	"memref.distinct_objects": func(n *node) {
		args := n.argsFrom(0)
		for i, arg := range args {
			if slices.ContainsFunc(args[:i], func(other value) bool { return overlap(n, arg.array, other.array) }) {
				n.fail(Overlap, "is given buffers that overlap, but it promises that they do not")
			}
		}
		n.set(args...)
	},
}

// mallocAlignment is what the runner's heap gives any allocation.
const mallocAlignment = 16

// alignmentOf returns what the address of a new buffer is sure to be a multiple of, by the op that defines it.
func alignmentOf(n *node, definition *mlirtext.Op, by owner) int {
	size := n.to.size * lanesOf(n.shapeOf(n.Results[0]))
	if n.to.isComplex() {
		size /= 2
	}
	alignment := 1 << bits.Len(uint(size-1))
	if by == heap {
		alignment = max(alignment, mallocAlignment)
	}
	if asked, ok := mlirtext.Ints(definition.Attr("alignment")); ok && len(asked) == 1 {
		return max(alignment, asked[0])
	}
	return alignment
}

// alignedIndices returns the indices after the buffer of an access, once its attribute "alignment" has been checked.
func alignedIndices(n *node, buffer int) []int {
	index := indicesFrom(n, buffer+1)
	n.checkAlignment(n.arg(buffer).array, index, n.typeOf(buffer))
	return index
}

func (n *node) checkAlignment(a *array, index []int, t number) {
	if promised := n.ints("alignment"); promised != nil {
		n.checkAddress(a, index, t, promised[0])
	}
}

func (n *node) checkAddress(a *array, index []int, t number, promised int) {
	offset := a.place(index)
	if !a.bytes {
		offset *= t.size
	}
	switch {
	case offset%promised != 0 && offset%min(promised, max(a.alignment, 1)) != 0:
		n.fail(Misaligned, "promises an alignment of %d bytes, at byte %d of its buffer", promised, offset)
	case a.alignment == 0 && promised > t.size:
		n.mayBreakPromise("%s promises an alignment of %d bytes for a buffer that the compiler allocates", n.Name, promised)
	case a.alignment != 0 && promised > a.alignment:
		n.fail(Misaligned, "promises an alignment of %d bytes, but its buffer was allocated with only %d", promised, a.alignment)
	}
}

// promise is an attribute of a function, or of one of its arguments or results.
type promise struct {
	name, value      string
	argument, result int // the other, or both, are -1
}

// inert lists the attributes of the LLVM dialect that promise nothing, or only what always holds of a memref.
var inert = strings.Fields("llvm.emit_c_interface llvm.linkage llvm.bareptr llvm.signext llvm.zeroext llvm.inreg llvm.nonnull llvm.nest")

func promisesOf(function *mlirtext.Op) (all []promise) {
	add := func(p promise) {
		if (strings.HasPrefix(p.name, "llvm.") || p.name == "memory_effects") && !slices.Contains(inert, p.name) {
			all = append(all, p)
		}
	}
	for _, attr := range function.Attributes {
		add(promise{attr.Name, attr.Value, -1, -1})
	}
	for _, list := range []string{"arg_attrs", "res_attrs"} {
		for i, dictionary := range mlirtext.Split(inside(function.Attr(list))) {
			for _, entry := range mlirtext.Split(inside(dictionary)) {
				name, value, _ := strings.Cut(entry, " = ")
				if list == "arg_attrs" {
					add(promise{name, value, i, -1})
				} else {
					add(promise{name, value, -1, i})
				}
			}
		}
	}
	return all
}

// inside takes the brackets off a list or a dictionary.
func inside(text string) string {
	if len(text) < 2 {
		return ""
	}
	return text[1 : len(text)-1]
}

func callWithPromises(n *node, f *function, args []value) []value {
	stores := mapped(args, storesTo)
	results := n.m.call(f, args)
	for _, p := range f.promises {
		switch {
		case p.name == "llvm.noundef" && p.result >= 0:
			n.defined(results[p.result].cell, asNoundef)
		case p.name == "llvm.noundef":
			n.defined(args[p.argument].cell, asNoundef)
		case p.argument >= 0 && args[p.argument].array != nil && isMemory(n.Operands[p.argument].Type):
			checkBuffer(n, p, args, storesTo(args[p.argument]) > stores[p.argument])
		default:
			n.mayBreakPromise("what %s promises is not checked", p.name)
		}
	}
	return results
}

func storesTo(v value) int {
	if v.array == nil {
		return 0
	}
	return v.stores
}

// checkBuffer checks a promise about an argument that is a memref, once the call has returned.
func checkBuffer(n *node, p promise, args []value, written bool) {
	a := args[p.argument].array
	switch p.name {
	case "llvm.align":
		alignment, _ := mlirtext.Ints(p.value)
		start := *a
		start.offset = 0 // the pointer is what is aligned
		n.checkAddress(&start, nil, n.typeOf(p.argument), alignment[0])
	case "llvm.readonly":
		if written {
			n.mayBreakPromise("the buffer of an argument with llvm.readonly is written during the call")
		}
	case "llvm.noalias":
		for i, other := range args {
			if i != p.argument && written && other.array != nil && overlap(n, a, other.array) {
				n.mayBreakPromise("an argument with llvm.noalias overlaps another, and their buffer is written during the call")
			}
		}
		if written && a.owner == global && holdsGetGlobal(n.m) {
			n.mayBreakPromise("an argument with llvm.noalias is a global, which a function may also reach by its name")
		}
	default:
		n.mayBreakPromise("what %s promises is not checked", p.name)
	}
}

// holdsGetGlobal reports whether a function other than the entry names a global.
func holdsGetGlobal(m *machine) bool {
	for name := range m.functions {
		if name != m.Entry && holds(m.symbols[name], func(op *mlirtext.Op) bool { return op.Name == "memref.get_global" }) {
			return true
		}
	}
	return false
}

// overlap reports whether two views share an element.
func overlap(n *node, a, b *array) bool {
	if a.buffer != b.buffer {
		return false
	}
	n.m.spend(count(a.shape) + count(b.shape))
	taken := map[int]bool{}
	for index := range positions(a.shape) {
		for i := range a.width {
			taken[a.place(index)+i] = true
		}
	}
	for index := range positions(b.shape) {
		for i := range b.width {
			if taken[b.place(index)+i] {
				return true
			}
		}
	}
	return false
}
