package sanitize

import (
	"fmt"

	"mlir-reduce-diff/mlirtext"
)

const (
	maxMemoryBytes = 256 << 20
	maxStackBytes  = 8 << 20 // the usual limit of a process, beyond which the runner crashes
	maxObjects     = 1 << 24
	objectOverhead = 64 // charged for each object, so that empty ones are bounded too
	bytesPerStep   = 16 // of bulk work on memory

	// Each object lies in the middle of its own stretch of addresses, which is
	// never used again. So an address names its object even after it has been
	// through an integer or through memory.
	stretchBits    = 38
	maxObjectBytes = 1 << (stretchBits - 2)
)

// objectID is an index in [memory.objects]. Zero is that of null and of made-up pointers.
type objectID uint32

func (id objectID) base() uint64  { return uint64(id)<<stretchBits | 1<<(stretchBits-1) }
func (id objectID) pointer() cell { return cell{bits: id.base(), object: id} }

type objectKind uint8

const (
	nowhere objectKind = iota
	heap
	stack
	global
	constant
	functionCode
	freed
	outOfScope
)

// object is one allocation.
type object struct {
	// data and written are made on the first access. A bit of written is set if
	// that bit of data is defined.
	data, written []byte
	// origins is made when a tainted value is first stored. For each byte that
	// is not defined it holds the taint, or zero if the byte was never written.
	origins []taintID
	size    uint64
	kind    objectKind
	trimmed bool
	op      *mlirtext.Op // the allocation, or the global or function
}

// Dead objects are replaced by these, which are never changed.
var (
	freedObject      = &object{kind: freed}
	outOfScopeObject = &object{kind: outOfScope}
)

type memory struct {
	objects          []*object
	stack            []objectID
	used, stackBytes uint64
	// addressesTaken counts the pointers that the program has turned into
	// integers, other than to align them.
	addressesTaken int
}

func (m *memory) reserve(bytes uint64) {
	m.used += bytes
	if m.used > maxMemoryBytes {
		panic(unknown("the program needs more than %d MiB of memory", maxMemoryBytes>>20))
	}
}

func (m *memory) allocate(op *mlirtext.Op, kind objectKind, size uint64) cell {
	if size > maxObjectBytes {
		panic(unknown("the program asks for %d bytes of memory", size))
	}
	if len(m.objects) >= maxObjects {
		panic(unknown("the program allocates more than %d times", maxObjects))
	}
	m.reserve(objectOverhead)
	id := objectID(len(m.objects))
	m.objects = append(m.objects, &object{size: size, kind: kind, op: op})
	if kind == stack {
		m.stack = append(m.stack, id)
		m.stackBytes += size
		if m.stackBytes > maxStackBytes {
			panic(unknown("the program needs more than %d MiB of stack", maxStackBytes>>20))
		}
	}
	return id.pointer()
}

func (m *memory) release(id objectID, remains *object) {
	o := m.objects[id]
	m.used -= objectOverhead + uint64(len(o.data)+2*len(o.origins))
	m.objects[id] = remains
}

func (m *memory) popStack(depth int) {
	for _, id := range m.stack[depth:] {
		m.stackBytes -= m.objects[id].size
		m.release(id, outOfScopeObject)
	}
	m.stack = m.stack[:depth]
}

// owned returns the heap object that op may free through p.
func (m *machine) owned(op *mlirtext.Op, p cell) *object {
	o := m.objects[p.object]
	switch {
	case o.kind == freed:
		panic(faulty(op, DoubleFree, "frees a buffer that was already freed"))
	case o.kind != heap:
		panic(faulty(op, InvalidFree, "frees memory that is not on the heap"))
	case p.bits != p.object.base():
		panic(faulty(op, InvalidFree, "frees a pointer that is not the start of its buffer"))
	}
	return o
}

func (m *machine) free(op *mlirtext.Op, p cell) {
	if m.defined(p, op, asAddress) != 0 {
		m.owned(op, p)
		m.release(p.object, freedObject)
	}
}

// trim takes from a new heap object the padding that was added for aligning it.
// Every object is aligned already, so the padding is all at its end.
func (m *memory) trim(p cell, padding uint64) {
	o := m.objects[p.object]
	isNew := o.kind == heap && !o.trimmed && o.data == nil
	if isNew && p.bits == p.object.base() && padding <= o.size {
		o.size, o.trimmed = o.size-padding, true
		m.addressesTaken--
	}
}

func (m *memory) objectAt(address uint64) objectID {
	if id := address >> stretchBits; id < uint64(len(m.objects)) {
		return objectID(id)
	}
	return 0
}

// readable is the quick test that size bytes, offset bits after p, can be read.
func (m *memory) readable(p *cell, offset, size uint64) (o *object, at uint64, ok bool) {
	o, at = m.objects[p.object], p.bits-p.object.base()+offset/8
	return o, at, p.taint == 0 && at < uint64(len(o.data)) && at+size <= uint64(len(o.data))
}

type accessMode string

const (
	reads  accessMode = "reads"
	writes accessMode = "writes"
)

// access checks that op may touch size bytes at p, and returns their place.
func (m *machine) access(op *mlirtext.Op, mode accessMode, p cell, size uint64) (o *object, at uint64) {
	o, at = m.objects[p.object], m.defined(p, op, asAddress)-p.object.base()
	switch {
	case o.kind == freed:
		panic(faulty(op, UseAfterFree, "%s a buffer that was freed", mode))
	case o.kind == outOfScope:
		panic(faulty(op, UseAfterFree, "%s a stack buffer whose scope has ended", mode))
	case o.kind == functionCode:
		panic(unknown("the program %s the code of a function", mode))
	case o.kind == nowhere:
		panic(faulty(op, OutOfBounds, "%s through a pointer that is null or points to no buffer", mode))
	case at > o.size || size > o.size-at:
		panic(faulty(op, OutOfBounds, "%s %s a buffer of %s", mode, describeOverrun(o, at, size), byteCount(o.size)))
	case o.kind == constant && mode == writes:
		panic(faulty(op, ReadOnly, "writes to the constant @%s", mlirtext.Unquote(o.op.Attr("sym_name"))))
	}
	if o.data == nil {
		m.reserve(o.size)
		m.spend(int64(o.size / (8 * bytesPerStep)))
		both := make([]byte, 2*o.size)
		o.data, o.written = both[:o.size:o.size], both[o.size:]
	}
	return o, at
}

// describeOverrun says how far the farthest byte of an access is from its object.
func describeOverrun(o *object, at, size uint64) string {
	if int64(at) < 0 {
		return byteCount(-at) + " before the start of"
	}
	return byteCount(at+size-o.size) + " past the end of"
}

func byteCount(n uint64) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}

func (p cell) plus(bytes uint64) cell {
	p.bits += bytes
	return p
}
