package sanitize

import (
	"bytes"
	"math"

	"mlir-reduce-diff/mlirtext"
)

// load is the general form of a load instruction.
func (m *machine) load(in *instr, p cell) cell {
	first := in.imm % 8
	o, at := m.access(in.op, reads, p.plus(in.imm/8), (first+uint64(in.width)+7)/8)
	bits, lost, origin := m.readBits(o, 8*at+first, in.bits())
	switch {
	case lost == 0:
		return cell{bits: bits}
	case m.taints.all[origin].cause == fine, m.taints.all[origin].cause == neverWritten:
		return cell{bits: bits, taint: m.taints.intern(taint{op: in.op, cause: readUnwritten, lost: lost}, &in.lastTaint)}
	}
	return cell{bits: bits, taint: m.taints.spread(origin, lost, &in.lastTaint)}
}

// store is the general form of a store instruction.
func (m *machine) store(in *instr, p, c cell) {
	part := leaf{offset: in.imm % 8, bits: in.bits(), span: int(in.toWidth)}
	o, at := m.access(in.op, writes, p.plus(in.imm/8), (part.offset+uint64(part.span)+7)/8)
	m.writeLeaf(o, at, part, c)
}

// readBits returns up to 64 bits of an object, those of them that are not
// defined, and the worst taint that was stored in them.
func (m *machine) readBits(o *object, offset uint64, width int) (bits, lost uint64, origin taintID) {
	at, skip := offset/8, uint(offset%8)
	if skip == 0 && o.origins == nil && at+8 <= uint64(len(o.data)) {
		mask := lowBits(width)
		return littleEndian.Uint64(o.data[at:]) & mask, ^littleEndian.Uint64(o.written[at:]) & mask, 0
	}
	for done := 0; done < width; at, skip = at+1, 0 {
		n := min(8-int(skip), width-done)
		bits |= uint64(o.data[at]) >> skip & lowBits(n) << done
		if missing := uint64(^o.written[at]) >> skip & lowBits(n); missing != 0 {
			lost |= missing << done
			if o.origins != nil {
				origin = m.taints.worst(origin, o.origins[at])
			}
		}
		done += n
	}
	return bits, lost, origin
}

// writeLeaf stores one register of a value that starts at byte start.
func (m *machine) writeLeaf(o *object, start uint64, part leaf, c cell) {
	lost := m.taints.lost(c.taint) & lowBits(part.bits)
	at, skip := start+part.offset/8, uint(part.offset%8)
	for done := 0; done < part.span; at, skip = at+1, 0 {
		n := min(8-int(skip), part.span-done)
		mask, missing := byte(lowBits(n)<<skip), byte(lost>>done<<skip)
		o.data[at] = o.data[at]&^mask | byte(c.bits>>done<<skip)&mask
		o.written[at] = o.written[at]&^mask | ^missing&mask
		if missing&mask != 0 {
			m.originsOf(o)[at] = c.taint
		}
		done += n
	}
}

func (m *machine) originsOf(o *object) []taintID {
	if o.origins == nil {
		m.reserve(2 * o.size) // twice what data and written take together
		o.origins = make([]taintID, o.size)
	}
	return o.origins
}

// peek reads up to 8 bytes for a library function. Memory that was never
// written is blamed on its allocation, since no op of the program loads it.
func (m *machine) peek(op *mlirtext.Op, p cell, size int) cell {
	o, at := m.access(op, reads, p, uint64(size))
	bits, lost, origin := m.readBits(o, 8*at, 8*size)
	if lost != 0 && origin == 0 {
		origin = m.taints.fresh(o.op, neverWritten)
	}
	return cell{bits, origin, m.objectAt(bits)}
}

// copyBytes copies memory as memmove does, with what is known of each byte.
func (m *machine) copyBytes(op *mlirtext.Op, to, from cell, size uint64) {
	if size == 0 {
		return
	}
	source, at := m.access(op, reads, from, size)
	target, dest := m.access(op, writes, to, size)
	m.spend(int64(size / bytesPerStep))
	written := source.written[at : at+size]
	if !allWritten(written) {
		origins := m.originsOf(target)[dest : dest+size]
		if source.origins != nil {
			copy(origins, source.origins[at:])
		} else {
			clear(origins)
		}
		unwritten := m.taints.fresh(source.op, neverWritten)
		for i, origin := range origins {
			if origin == 0 {
				origins[i] = unwritten
			}
		}
	}
	copy(target.data[dest:], source.data[at:at+size])
	copy(target.written[dest:], written)
}

func allWritten(written []byte) bool {
	return bytes.Count(written, []byte{math.MaxUint8}) == len(written)
}

// copyDisjoint is memcpy. LLVM allows its ranges to be the same, but not to overlap in part.
func (m *machine) copyDisjoint(op *mlirtext.Op, to, from cell, size uint64) {
	m.copyBytes(op, to, from, size)
	if distance := max(to.bits, from.bits) - min(to.bits, from.bits); distance != 0 && distance < size {
		panic(faulty(op, Overlap, "copies %s between ranges that overlap", byteCount(size)))
	}
}

// fill is memset.
func (m *machine) fill(op *mlirtext.Op, p, c cell, size uint64) {
	if size == 0 {
		return
	}
	o, at := m.access(op, writes, p, size)
	m.spend(int64(size / bytesPerStep))
	m.writeLeaf(o, at, leaf{bits: 8, span: 8}, c)
	repeat(o.data[at:at+size], 1)
	repeat(o.written[at:at+size], 1)
	if o.origins != nil {
		repeat(o.origins[at:at+size], 1)
	}
}

// repeat fills s with copies of its first n elements.
func repeat[T byte | taintID](s []T, n int) {
	for ; 0 < n && n < len(s); n *= 2 {
		copy(s[n:], s[:n])
	}
}

// cString reads up to a NUL.
func (m *machine) cString(op *mlirtext.Op, p cell) []byte {
	var text []byte
	for ; ; p = p.plus(1) {
		c := byte(m.defined(m.peek(op, p, 1), op, printed))
		if c == 0 {
			m.spend(int64(len(text)))
			return text
		}
		text = append(text, c)
	}
}
