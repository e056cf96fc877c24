package sanitize

import (
	"encoding/binary"
	"math"
)

var littleEndian = binary.LittleEndian

// execute runs a function in the frame r. This is the inner loop: each case
// handles defined operands inline, and leaves the rest to a general routine.
func (m *machine) execute(f *function, r []cell) *exit {
	code := f.code
	for pc := reg(0); ; {
		in := &code[pc]
		pc++
		a := &r[in.a]
		switch in.code {
		case opScalar:
			if b, c := &r[in.b], &r[in.c]; a.taint|b.taint|c.taint == 0 {
				if x, why := in.operation.narrow(&in.params, a.bits, b.bits, c.bits); why == fine {
					r[in.dst] = cell{bits: x & lowBits(int(in.toWidth))}
					continue
				}
			}
		case opAdd:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: (a.bits + b.bits) & in.imm}
				continue
			}
		case opSub:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: (a.bits - b.bits) & in.imm}
				continue
			}
		case opMul:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: a.bits * b.bits & in.imm}
				continue
			}
		case opAddChecked: // small operands with a small result break no flag
			if b := &r[in.b]; a.taint|b.taint == 0 && a.bits|b.bits|(a.bits+b.bits) <= in.imm>>1 {
				r[in.dst] = cell{bits: a.bits + b.bits}
				continue
			}
		case opMulChecked:
			if b := &r[in.b]; a.taint|b.taint == 0 && (a.bits|b.bits)>>32 == 0 && a.bits*b.bits <= in.imm>>1 {
				r[in.dst] = cell{bits: a.bits * b.bits}
				continue
			}
		case opAnd:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: a.bits & b.bits}
				continue
			}
		case opOr:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: a.bits | b.bits}
				continue
			}
		case opXor:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: a.bits ^ b.bits}
				continue
			}
		case opTruncate:
			if a.taint == 0 {
				r[in.dst] = cell{bits: a.bits & in.imm}
				continue
			}
		case opSignExtend:
			if a.taint == 0 {
				r[in.dst] = cell{bits: uint64(in.signed(a.bits)) & in.imm}
				continue
			}
		case opEqual:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: bit(a.bits == b.bits)}
				continue
			}
		case opNotEqual:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: bit(a.bits != b.bits)}
				continue
			}
		case opLess:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: bit(a.bits^in.imm < b.bits^in.imm)}
				continue
			}
		case opLessEqual:
			if b := &r[in.b]; a.taint|b.taint == 0 {
				r[in.dst] = cell{bits: bit(a.bits^in.imm <= b.bits^in.imm)}
				continue
			}
		case opAddF32:
			if b := &r[in.b]; a.taint|b.taint == 0 && r[in.dst].setF32(a.f32()+b.f32()) {
				continue
			}
		case opSubF32:
			if b := &r[in.b]; a.taint|b.taint == 0 && r[in.dst].setF32(a.f32()-b.f32()) {
				continue
			}
		case opMulF32:
			if b := &r[in.b]; a.taint|b.taint == 0 && r[in.dst].setF32(a.f32()*b.f32()) {
				continue
			}
		case opAddF64:
			if b := &r[in.b]; a.taint|b.taint == 0 && r[in.dst].setF64(a.f64()+b.f64()) {
				continue
			}
		case opSubF64:
			if b := &r[in.b]; a.taint|b.taint == 0 && r[in.dst].setF64(a.f64()-b.f64()) {
				continue
			}
		case opMulF64:
			if b := &r[in.b]; a.taint|b.taint == 0 && r[in.dst].setF64(a.f64()*b.f64()) {
				continue
			}

		case opMove:
			r[in.dst].set(a)
			continue
		case opSelect:
			switch {
			case a.taint != 0:
				r[in.dst] = m.selectTainted(in, *a, r[in.b], r[in.c])
			case a.bits != 0:
				r[in.dst].set(&r[in.b])
			default:
				r[in.dst].set(&r[in.c])
			}
			continue
		case opOffset:
			b, id := &r[in.b], taintID(0)
			if a.taint|b.taint != 0 {
				id = m.taints.spread(m.taints.worst(a.taint, b.taint), allBitsLost, &in.lastTaint)
			}
			r[in.dst] = cell{a.bits + b.bits*in.imm, id, a.object}
			continue
		case opToPointer:
			r[in.dst] = cell{a.bits, a.taint, m.objectAt(a.bits)}
			continue

		case opLoad:
			r[in.dst] = m.load(in, *a)
			continue
		case opLoad8:
			if o, at, ok := m.readable(a, in.imm, 1); ok && o.written[at] == math.MaxUint8 {
				r[in.dst] = cell{bits: uint64(o.data[at]) & in.mask()}
			} else {
				r[in.dst] = m.load(in, *a)
			}
			continue
		case opLoad32:
			if o, at, ok := m.readable(a, in.imm, 4); ok && littleEndian.Uint32(o.written[at:at+4]) == math.MaxUint32 {
				r[in.dst] = cell{bits: uint64(littleEndian.Uint32(o.data[at : at+4]))}
			} else {
				r[in.dst] = m.load(in, *a)
			}
			continue
		case opLoad64:
			if o, at, ok := m.readable(a, in.imm, 8); ok && littleEndian.Uint64(o.written[at:at+8]) == math.MaxUint64 {
				r[in.dst] = cell{bits: littleEndian.Uint64(o.data[at : at+8])}
			} else {
				r[in.dst] = m.load(in, *a)
			}
			continue
		case opStore:
			m.store(in, *a, r[in.b])
			continue
		case opStore8:
			b := &r[in.b]
			if o, at, ok := m.readable(a, in.imm, 1); ok && b.taint == 0 && o.kind != constant {
				o.data[at], o.written[at] = byte(b.bits), math.MaxUint8
			} else {
				m.store(in, *a, *b)
			}
			continue
		case opStore32:
			b := &r[in.b]
			if o, at, ok := m.readable(a, in.imm, 4); ok && b.taint == 0 && o.kind != constant {
				littleEndian.PutUint32(o.data[at:at+4], uint32(b.bits))
				littleEndian.PutUint32(o.written[at:at+4], math.MaxUint32)
			} else {
				m.store(in, *a, *b)
			}
			continue
		case opStore64:
			b := &r[in.b]
			if o, at, ok := m.readable(a, in.imm, 8); ok && b.taint == 0 && o.kind != constant {
				littleEndian.PutUint64(o.data[at:at+8], b.bits)
				littleEndian.PutUint64(o.written[at:at+8], math.MaxUint64)
			} else {
				m.store(in, *a, *b)
			}
			continue

		case opJump:
			pc = in.b
			m.spend(int64(in.imm))
			continue
		case opBranch:
			if a.taint != 0 {
				panic(m.misuse(a.taint, in.op, branchedOn))
			}
			pc = in.c
			if a.bits != 0 {
				pc = in.b
			}
			m.spend(int64(in.imm))
			continue
		case opReturn:
			m.spend(int64(in.imm))
			return &f.exits[in.b]
		case opClosure:
			in.run(r)
			continue
		}
		r[in.dst] = m.evaluate(in, r[in.a], r[in.b], r[in.c])
	}
}

// set copies field by field. One wide load of a cell that was just written in
// parts would stall the processor.
func (c *cell) set(from *cell) {
	c.bits = from.bits
	c.taint = from.taint
	c.object = from.object
}

func (c *cell) f32() float32 { return math.Float32frombits(uint32(c.bits)) }
func (c *cell) f64() float64 { return math.Float64frombits(c.bits) }

// setF32 reports false for a NaN, whose bits must not depend on the host.
func (c *cell) setF32(x float32) bool {
	*c = cell{bits: uint64(math.Float32bits(x))}
	return !math.IsNaN(float64(x))
}

func (c *cell) setF64(x float64) bool {
	*c = cell{bits: math.Float64bits(x)}
	return !math.IsNaN(x)
}
