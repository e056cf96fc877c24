package eval

import "slices"

// buffer is the memory behind an array.
type buffer struct {
	cells []cell
	owner owner
	gone  string // how it came to an end
	// alignment is what its address is sure to be a multiple of.
	alignment int
	// escaped, if not 0, is the mark of all its contents, since something unknown has got hold of it.
	escaped mark
	stores  int
	// bytes says that its elements are i8, so that a view with wider elements is made of them.
	bytes    bool
	readOnly bool
	// mapped says that its layout is an affine map, which is taken to give each element a place of its own.
	mapped bool
	lent   bool // a tensor may share it once the program is bufferized
	// overwritten says that ops on such a tensor may have changed it.
	overwritten bool
	// restricted has, for some cells, the op that promises to be the only one to make a tensor of them.
	restricted map[int]*node
}

type owner int

const (
	compilerOwned owner = iota
	heap
	stack
	global
)

// load reads a cell of a memref.
func (n *node) load(b *buffer, place int) cell {
	n.touch(b, place, "reads")
	for _, loop := range n.m.loops {
		loop.read(n, b, place)
	}
	switch {
	case b.escaped != 0:
		return cell{mark: b.escaped}
	case b.overwritten:
		return n.unknown("a buffer is read after bufferization.to_tensor with writable, and what ops on the tensor do to it is not checked")
	}
	return b.cells[place]
}

func (n *node) store(b *buffer, place int, c cell) {
	n.touch(b, place, "writes")
	if b.readOnly {
		n.fail(ReadOnly, "writes to a buffer that is constant")
	}
	if b.lent {
		n.doubtAll("a buffer changes after bufferization.to_tensor, and whether the tensor then does is not checked")
	}
	for _, loop := range n.m.loops {
		loop.write(n, "writes", address{b, place}, b.cells[place].bits == c.bits && b.cells[place].mark.class() == c.mark.class())
	}
	if b.owner != compilerOwned {
		n.m.effects++
	}
	b.stores++
	if b.escaped != 0 {
		n.m.mayDrop(c)
	}
	b.cells[place] = c
}

func (n *node) touch(b *buffer, place int, verb string) {
	if b.gone != "" {
		n.fail(UseAfterFree, "%s a buffer that %s", verb, b.gone)
	}
	if place < 0 || place >= len(b.cells) {
		n.fail(OutOfBounds, "%s element %d of an allocation of %d, but a view may not reach beyond its allocation",
			verb, place, len(b.cells))
	}
}

// read returns the scalar of a type at a place of a tensor or a memref.
func (n *node) read(a *array, place int, t number) cell {
	if !a.bytes || t.Bits <= 8 {
		return n.load(a.buffer, place)
	}
	var bytes [8]cell
	var result [1]cell
	for i := range t.size {
		bytes[i] = n.load(a.buffer, place+i)
	}
	n.regroup(bytes[:t.size], byteType, result[:], t)
	return result[0]
}

func (n *node) write(a *array, place int, t number, c cell) {
	if !a.bytes || t.Bits <= 8 {
		n.store(a.buffer, place, c)
		return
	}
	var bytes [8]cell
	n.regroup([]cell{c}, t, bytes[:t.size], byteType)
	for i, b := range bytes[:t.size] {
		n.store(a.buffer, place+i, b)
	}
}

// element reads an element of a memref, which is a vector if it has some lanes.
func (n *node) element(a *array, index, lanes []int, t number) value {
	checkIndex(n, "reads", index, a.shape)
	place := a.place(index)
	if lanes == nil {
		return value{cell: n.read(a, place, t)}
	}
	result := n.m.newArray(lanes, 1)
	for i := range result.cells {
		result.cells[i] = n.read(a, place+i*a.width/len(result.cells), t)
	}
	return result.value()
}

func (n *node) setElement(a *array, index []int, t number, v value) {
	checkIndex(n, "writes", index, a.shape)
	place := a.place(index)
	if v.array == nil {
		n.write(a, place, t, v.cell)
	} else {
		for i, c := range v.cells {
			n.write(a, place+i*a.width/len(v.cells), t, c)
		}
	}
}

// snapshot returns the scalars of a memref as a tensor.
func (n *node) snapshot(a *array, t number) *array {
	if !a.bytes && a.width != 1 {
		n.cannotFollow("%s is not followed on a memref of vectors", n.Name)
	}
	return n.build(a.shape, func(index []int) cell { return n.read(a, a.place(index), t) })
}

// overwrite copies a tensor into a memref of the same sizes.
func (n *node) overwrite(to, from *array, t number) {
	if !slices.Equal(to.shape, from.shape) {
		n.fail(Size, "copies the sizes %s to %s, but they must agree", list(from.shape), list(to.shape))
	}
	for index := range positions(to.shape) {
		n.write(to, to.place(index), t, from.at(index...))
	}
}

func (n *node) free(b *buffer) {
	switch {
	case b.escaped != 0:
		n.unchecked("%s frees a buffer that an op without a rule has got", n.Name)
	case b.owner == compilerOwned || b.lent:
		n.doubtAll("%s frees a buffer that a tensor may share", n.Name)
	case b.owner != heap:
		n.fail(InvalidFree, "frees a buffer that memref.alloc did not make")
	case b.gone != "":
		n.fail(DoubleFree, "frees a buffer that %s", b.gone)
	}
	for _, loop := range n.m.loops {
		for place := range b.cells {
			loop.write(n, "frees", address{b, place}, false)
		}
	}
	b.gone = "has been freed"
}
