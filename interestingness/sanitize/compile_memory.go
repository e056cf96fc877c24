package sanitize

import (
	"math"
	"math/bits"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

const allocationSteps = 20

func (c *compiler) elementType() *layout { return c.m.layout(mlirtext.Type(c.op.Attr("elem_type"))) }

func (c *compiler) pointerResult() reg {
	v := c.result()
	c.require(v.kind == pointerKind)
	return v.regs[0]
}

// product returns a*b, or the largest number if that overflows.
func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

func (c *compiler) alloca() {
	m := c.m
	op := c.op
	size := c.elementType().size
	count := c.scalarOperand(0, integerKind)
	dst := c.pointerResult()
	c.steps += allocationSteps
	c.closure(func(r []cell) { r[dst] = m.allocate(op, stack, product(size, m.defined(r[count], op, asSize))) })
}

func (c *compiler) saveStack() {
	m, dst := c.m, c.pointerResult()
	c.closure(func(r []cell) { r[dst] = cell{bits: uint64(len(m.stack))} })
}

func (c *compiler) restoreStack() {
	m, op, saved := c.m, c.op, c.scalarOperand(0, pointerKind)
	c.closure(func(r []cell) {
		depth := m.defined(r[saved], op, asAddress)
		if depth > uint64(len(m.stack)) {
			panic(unknown("the stack is restored to a state that it has left"))
		}
		m.popStack(int(depth))
	})
}

// dynamicIndex marks the entries of rawConstantIndices that stand for an operand.
const dynamicIndex = math.MinInt32

// elementPointer leaves the inbounds and no-wrap flags unchecked. A pointer
// remembers its object, so a bad one is caught when it is used.
func (c *compiler) elementPointer() {
	pointer, result := c.operand(0), c.resultLayout()
	c.require(pointer.scalar().kind == pointerKind && result.scalar().kind == pointerKind)
	l, next, constantOffset := c.elementType(), 1, uint64(0)
	for depth, index := range c.ints("rawConstantIndices") {
		if depth > 0 && l.kind == structKind {
			member, ok := l.member(index)
			c.require(ok)
			l, constantOffset = member.layout, constantOffset+member.offset
			continue
		}
		if depth > 0 {
			l = l.element
			c.require(l != nil)
		}
		if index != dynamicIndex {
			constantOffset += uint64(index) * l.size
			continue
		}
		pointer = c.offset(result, pointer, c.operand(next), l.size)
		next++
	}
	if constantOffset != 0 {
		pointer = c.offset(result, pointer, c.number(constantOffset), 1)
	}
	c.define(pointer.regs)
}

// offset adds index * scale to each lane of a pointer.
func (c *compiler) offset(result *layout, pointer, index value, scale uint64) value {
	for _, v := range []value{pointer, index} {
		c.require(v.kind < vectorKind || v.kind == vectorKind && v.count == result.lanes())
	}
	v, i64 := c.newValue(result), c.m.layout("i64")
	for i, dst := range v.regs {
		c.emit(instr{
			code: opOffset,
			dst:  dst,
			a:    pointer.lane(i).regs[0],
			b:    c.resized(index.lane(i), signExtend, i64).regs[0],
			imm:  scale,
		})
	}
	return v
}

func (c *compiler) pointerToInteger() {
	pointer := c.operand(0)
	c.require(pointer.scalar().kind == pointerKind)
	m, first := c.m, pointer.regs[0]
	c.closure(func(r []cell) { m.addressesTaken += int(bit(r[first].object != 0)) })
	c.define(c.resized(pointer, zeroExtend, c.resultLayout()).regs)
}

func (c *compiler) integerToPointer() {
	address, result := c.operand(0), c.result()
	c.require(address.scalar().kind == integerKind && result.scalar().kind == pointerKind && address.lanes() == result.lanes())
	for i, dst := range result.regs {
		c.emit(instr{code: opToPointer, dst: dst, a: c.resized(address.lane(i), zeroExtend, c.m.layout("i64")).regs[0]})
	}
	if padding, ok := c.alignmentPadding(c.op.Operands[0]); ok {
		m := c.m
		c.closure(func(r []cell) { m.trim(r[result.regs[0]], padding) })
	}
}

func isMalloc(op *mlirtext.Op) bool {
	callee := op.Attr("callee")
	return len(op.Operands) == 1 && (callee == "@malloc" || callee == "@_mlir_memref_to_llvm_alloc")
}

// alignmentPadding recognises how memref.alloc aligns a buffer, and returns align:
//
//	bumped  = ptrtoint(malloc(size + align)) + (align - 1)
//	address = bumped - bumped % align
func (c *compiler) alignmentPadding(address *mlirtext.Value) (uint64, bool) {
	difference, ok := definedBy(address, "llvm.sub", 2)
	if !ok {
		return 0, false
	}
	bumped, isSum := definedBy(difference[0], "llvm.add", 2)
	remainder, isRemainder := definedBy(difference[1], "llvm.urem", 2)
	if !isSum || !isRemainder || remainder[0] != difference[0] {
		return 0, false
	}
	pointer, ok := definedBy(bumped[0], "llvm.ptrtoint", 1)
	if !ok || pointer[0].Def == nil || !isMalloc(pointer[0].Def) {
		return 0, false
	}
	size, ok := definedBy(pointer[0].Def.Operands[0], "llvm.add", 2)
	if !ok {
		return 0, false
	}
	align, isKnown := c.sizeLiteral(remainder[1])
	padding, _ := c.sizeLiteral(size[1])
	return align, isKnown && padding == align
}

// sizeLiteral is like literal, and also reads the size of a type, which is
// written as the address of element 1 of an array at null.
func (c *compiler) sizeLiteral(v *mlirtext.Value) (uint64, bool) {
	if pointer, ok := definedBy(v, "llvm.ptrtoint", 1); ok {
		base, ok := definedBy(pointer[0], "llvm.getelementptr", 1)
		if ok && base[0].Def != nil && base[0].Def.Name == "llvm.mlir.zero" &&
			pointer[0].Def.Attr("rawConstantIndices") == "array<i32: 1>" {
			return c.m.layout(mlirtext.Type(pointer[0].Def.Attr("elem_type"))).size, true
		}
	}
	return c.literal(v)
}

func (m *machine) checkAlignment(op *mlirtext.Op, p cell, align uint64) {
	if p.taint == 0 && align > 1 && p.bits%align != 0 {
		panic(faulty(op, Misaligned, "uses an address that is not aligned to %d bytes", align))
	}
}

// checkAccess checks a load or store of several registers as a whole. It also
// checks the alignment of a vector, which the processor may insist on.
func (c *compiler) checkAccess(mode accessMode, l *layout, pointer reg) {
	if l.cells <= 1 {
		return
	}
	m, op, size, align := c.m, c.op, l.accessSize(), uint64(1)
	if l.kind == vectorKind {
		align = l.align
		if op.HasAttr("alignment") {
			align = uint64(c.index("alignment", math.MaxInt))
		}
	}
	c.closure(func(r []cell) {
		m.access(op, mode, r[pointer], size)
		m.checkAlignment(op, r[pointer], align)
	})
}

// leafAccess returns a load or store of one leaf, by the shortcut for its size if there is one.
func leafAccess(general opcode, pointer reg, part leaf) instr {
	in := instr{code: general, a: pointer, imm: part.offset, params: params{width: uint16(part.bits), toWidth: uint16(part.span)}}
	if part.offset%8 == 0 && (part.span == 8 || part.bits == part.span) {
		in.code += opcode(slices.Index([]int{8, 32, 64}, part.span) + 1)
	}
	return in
}

func (c *compiler) loadInto(v value, pointer reg) {
	for i, part := range v.parts() {
		in := leafAccess(opLoad, pointer, part)
		in.dst = v.regs[i]
		c.emit(in)
		if part.pointer {
			c.emit(instr{code: opToPointer, dst: in.dst, a: in.dst})
		}
	}
}

func (c *compiler) storeFrom(v value, pointer reg) {
	for i, part := range v.parts() {
		in := leafAccess(opStore, pointer, part)
		in.b = v.regs[i]
		c.emit(in)
	}
}

func (c *compiler) load() {
	pointer := c.scalarOperand(0, pointerKind)
	v := c.result()
	c.checkAccess(reads, v.layout, pointer)
	c.loadInto(v, pointer)
}

func (c *compiler) store() {
	v, pointer := c.operand(0), c.scalarOperand(1, pointerKind)
	c.checkAccess(writes, v.layout, pointer)
	c.storeFrom(v, pointer)
}

// atomicOps holds the operations of llvm.atomicrmw by their numbers. The first
// is an exchange, and the other gap is nand.
var atomicOps = [...]*operation{
	1: add, 2: sub, 3: and, 5: or, 6: xor, 7: signedMax, 8: signedMin, 9: unsignedMax, 10: unsignedMin,
	11: floatAdd, 12: floatSub, 13: maxNumber, 14: minNumber, 19: maximum, 20: minimum,
}

func (c *compiler) readModifyWrite() {
	pointer, v := c.scalarOperand(0, pointerKind), c.operand(1)
	old := c.result()
	c.loadInto(old, pointer)
	if n := c.index("bin_op", len(atomicOps)); n > 0 {
		if atomicOps[n] == nil {
			panic(notInterpreted(c.op))
		}
		v = c.compute(atomicOps[n], 0, old.layout, old, v)
	}
	c.storeFrom(v, pointer)
}

func (c *compiler) compareExchange() {
	pointer := c.scalarOperand(0, pointerKind)
	expected := c.operand(1)
	replacement := c.operand(2)
	old := c.newValue(expected.layout)
	c.loadInto(old, pointer)
	same := c.compute(equal, 0, c.m.layout("i1"), old, expected)
	c.storeFrom(c.selected(same, replacement, old), pointer)
	c.define(slices.Concat(old.regs, same.regs))
}

// bulk compiles memcpy and its like.
func (c *compiler) bulk(do func(m *machine, op *mlirtext.Op, to, from cell, size uint64)) {
	m := c.m
	op := c.op
	to := c.scalarOperand(0, pointerKind)
	from := c.operand(1)
	size := c.scalarOperand(2, integerKind)
	c.require(from.cells == 1)
	c.closure(func(r []cell) { do(m, op, r[to], r[from.regs[0]], m.defined(r[size], op, asSize)) })
}

// addressing is where a masked access finds its lanes.
type addressing uint8

const (
	consecutive addressing = iota
	scattered              // each lane has a pointer
	compressed             // the active lanes are adjacent
)

// eachActiveLane emits an access that runs only for the lanes whose mask is set.
func (c *compiler) eachActiveLane(how addressing, v, pointers, mask value, access func(lane value, pointer reg)) {
	c.require(v.kind == vectorKind && mask.cells == v.count && pointers.scalar().kind == pointerKind)
	c.require(how == scattered && pointers.cells == v.count || how != scattered && pointers.kind == pointerKind)
	if how != scattered && uint64(v.element.bits) != 8*v.element.size {
		panic(unknown("the op %s is not interpreted for %s", c.op.Name, v.name))
	}
	cursor, one := c.newReg(), c.number(1).regs[0]
	advance := instr{code: opOffset, dst: cursor, a: cursor, b: one, imm: v.element.size}
	c.move(cursor, pointers.regs[0])
	for i, active := range mask.regs {
		c.onlyIf(active, func() {
			if how == scattered {
				access(v.lane(i), pointers.regs[i])
				return
			}
			access(v.lane(i), cursor)
			if how == compressed {
				c.emit(advance)
			}
		})
		if how == consecutive {
			c.emit(advance)
		}
	}
}

func (c *compiler) maskedLoad(how addressing) {
	pointers, mask := c.operand(0), c.operand(1)
	v := c.result()
	var otherwise []reg
	if len(c.op.Operands) > 2 {
		otherwise = c.operand(2).regs
	} else {
		otherwise = slices.Repeat([]reg{c.newConstant(cell{taint: c.m.taints.fresh(c.op, poisonLane)})}, v.cells)
	}
	c.require(len(otherwise) == v.cells)
	for i, dst := range v.regs {
		c.move(dst, otherwise[i])
	}
	c.eachActiveLane(how, v, pointers, mask, c.loadInto)
}

func (c *compiler) maskedStore(how addressing) {
	c.eachActiveLane(how, c.operand(0), c.operand(1), c.operand(2), c.storeFrom)
}
