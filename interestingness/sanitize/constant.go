package sanitize

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// splat defines the op's result with the same content in every register.
func (c *compiler) splat(content cell) {
	c.define(slices.Repeat([]reg{c.newConstant(content)}, c.resultLayout().cells))
}

func (c *compiler) constant() {
	attr, l := c.op.Attr("value"), c.resultLayout()
	if l.kind == integerKind && l.cells == 1 { // nearly all constants, so worth a shortcut
		literal, _, _ := strings.Cut(attr, " ")
		if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
			c.values[c.op.Results[0]] = value{l, []reg{c.newConstant(cell{bits: uint64(n) & lowBits(l.bits)})}}
			return
		}
	}
	c.define(c.constantValue(attr, l).regs)
}

func (c *compiler) constantValue(attr string, l *layout) value {
	v := value{l, make([]reg, 0, l.cells)}
	readConstant(attr).each(l, 0, func(_ leaf, bits uint64) { v.regs = append(v.regs, c.newConstant(cell{bits: bits})) })
	return v
}

// constantData is the scalars of an attribute, in order. Those of a splat repeat.
type constantData struct {
	data   []byte
	scalar mlirtext.Scalar
	next   int
}

func readConstant(attr string) *constantData {
	if strings.HasPrefix(attr, `"`) {
		return &constantData{data: []byte(mlirtext.Unquote(attr)), scalar: mlirtext.Scalar{Bits: 8}}
	}
	items := []string{attr}
	if list, ok := strings.CutPrefix(attr, "["); ok {
		items = mlirtext.Split(strings.TrimSuffix(list, "]"))
	}
	d := &constantData{}
	for i, item := range items {
		parsed, err := mlirtext.ParseConstant(item)
		element := strings.TrimSuffix(strings.TrimPrefix(string(parsed.Type.Element()), "complex<"), ">")
		scalar, ok := mlirtext.Type(element).Scalar()
		if errors.Is(err, mlirtext.ErrNoData) {
			panic(unknown("the program needs %v", err))
		}
		if err != nil || !ok || i > 0 && scalar != d.scalar {
			panic(unknown("the constant %.60s is not interpreted", attr))
		}
		if i == 0 {
			d.data, d.scalar = parsed.Data, scalar
		} else {
			d.data = append(d.data, parsed.Data...)
		}
	}
	return d
}

// each calls put with the bits of each register of a value that lies at a byte offset.
func (d *constantData) each(l *layout, offset uint64, put func(part leaf, bits uint64)) {
	if l.cells == 0 {
		return
	}
	if l.kind > vectorKind {
		for i := range max(l.count, len(l.fields)) {
			member, _ := l.member(i)
			d.each(member.layout, offset+member.offset, put)
		}
		return
	}
	scalar := l.scalar()
	var element []byte
	for i, part := range l.parts() {
		limb := i % scalar.cells
		if limb == 0 {
			element = d.take(scalar)
		}
		var word [8]byte
		copy(word[:], element[min(8*limb, len(element)):])
		part.offset += 8 * offset
		put(part, littleEndian.Uint64(word[:])&lowBits(part.bits))
	}
}

// take returns the next scalar as a value of type l, which need not be the attribute's own.
func (d *constantData) take(l *layout) []byte {
	size := d.scalar.Bytes()
	if len(d.data) == 0 || l.kind == pointerKind || l.kind == floatKind && !d.scalar.Float {
		panic(unknown("a constant does not fit the type %s", l.name))
	}
	element := d.data[d.next : d.next+size]
	d.next = (d.next + size) % len(d.data)
	switch {
	case d.scalar.Bits == l.bits, !d.scalar.Float && d.scalar.Bits > l.bits:
		return element
	case !d.scalar.Float && d.scalar.Bits <= 64:
		return mlirtext.Scalar{Bits: l.bits}.FromInt(d.scalar.ToInt(element))
	}
	panic(unknown("a constant does not fit the type %s", l.name))
}

// address returns a pointer to a global or a function, which is set up on first use.
func (m *machine) address(name string) cell {
	if p, ok := m.addresses[name]; ok {
		return p
	}
	op := m.symbols[name]
	switch {
	case op == nil:
		panic(unknown("there is no symbol @%s", name))
	case op.Name == "llvm.func":
		m.addresses[name] = m.allocate(op, functionCode, 0)
		return m.addresses[name]
	}
	l := m.layout(mlirtext.Type(op.Attr("global_type")))
	p := m.allocate(op, global, l.size)
	m.addresses[name] = p // early, for a global that points to itself
	ready := false
	defer func() {
		if !ready {
			delete(m.addresses, name)
		}
	}()
	m.initialise(op, l, p)
	ready = true
	if op.HasAttr("constant") {
		m.objects[p.object].kind = constant
	}
	return p
}

func (m *machine) initialise(op *mlirtext.Op, l *layout, p cell) {
	switch {
	case op.HasAttr("value"):
		m.initialiseFromAttribute(op, l, p)
	case !hasBody(op):
		if strings.Contains(op.Attr("linkage"), "extern") {
			panic(unknown("the global %s is defined elsewhere", op.Attr("sym_name")))
		}
	case onlyReturns(op, "llvm.mlir.undef"):
	case onlyReturns(op, "llvm.mlir.zero"):
		m.fill(op, p, cell{}, l.size)
	default:
		f := &function{body: op.Regions[0]}
		frame := m.acquire(f)
		exit := m.execute(f, frame)
		if exit.layout == nil || exit.size != l.size {
			panic(malformed(op))
		}
		o, _ := m.access(op, writes, p, l.size)
		for i, part := range exit.parts() {
			m.writeLeaf(o, 0, part, frame[exit.regs[i]])
		}
	}
}

// onlyReturns reports whether a global's initialiser is one op of that name.
// Such a global may be too large for registers.
func onlyReturns(op *mlirtext.Op, name string) bool {
	ops := op.Regions[0].Blocks[0].Ops
	return len(ops) == 2 && ops[0].Name == name
}

func (m *machine) initialiseFromAttribute(op *mlirtext.Op, l *layout, p cell) {
	d := readConstant(op.Attr("value"))
	o, _ := m.access(op, writes, p, l.size)
	element := l
	for element.kind == arrayKind {
		element = element.element
	}
	sameLayout := element.kind <= floatKind && element.bits == d.scalar.Bits && element.size == uint64(d.scalar.Bytes())
	if !sameLayout || len(d.data) == 0 || l.size == 0 {
		d.each(l, 0, func(part leaf, bits uint64) { m.writeLeaf(o, 0, part, cell{bits: bits}) })
		return
	}
	// The attribute's bytes are already laid out as in memory.
	repeat(o.data, copy(o.data, d.data))
	o.written[0] = math.MaxUint8
	repeat(o.written, 1)
}
