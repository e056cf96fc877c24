package sanitize

import (
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/floats"
)

// cell is the content of a register. A value takes one register for each of its
// scalars, so fields and lanes are defined or not on their own.
type cell struct {
	bits   uint64   // an integer is zero-extended
	taint  taintID  // zero if the value is defined
	object objectID // what a pointer was derived from
}

const cellBytes = 16

// reg is the index of a register in a frame. Register zero holds a defined zero,
// and stands for an operand that is absent.
type reg uint32

// value is an SSA value at compile time. Values share registers, which is why
// insertvalue, extractvalue and shufflevector cost nothing at run time.
type value struct {
	*layout
	regs []reg
}

// lane returns lane i of a vector. A scalar is the same in every lane.
func (v value) lane(i int) value {
	if v.kind != vectorKind {
		return v
	}
	n := v.element.cells
	return value{v.element, v.regs[i*n : (i+1)*n]}
}

// function is a function with a body, compiled on its first call.
type function struct {
	name string
	body *mlirtext.Region

	code      []instr
	constants []cell // a new frame
	params    []reg
	exits     []exit
	idle      [][]cell // frames that no call is using
}

// exit is an llvm.return, with its operand if it has one.
type exit struct {
	op *mlirtext.Op
	value
}

type opcode uint8

const (
	// opScalar sets dst to operation(a, b, c). The opcodes up to opMulF64 are
	// shortcuts for it, and fall back to it on anything unusual.
	opScalar opcode = iota
	opAdd
	opSub
	opMul
	opAddChecked
	opMulChecked
	opAnd
	opOr
	opXor
	opTruncate
	opSignExtend
	opEqual
	opNotEqual
	opLess
	opLessEqual
	opAddF32
	opSubF32
	opMulF32
	opAddF64
	opSubF64
	opMulF64

	opMove      // dst = a
	opSelect    // dst = a ? b : c
	opOffset    // dst = pointer a + b * imm
	opToPointer // dst = a, pointing into the object at that address

	opLoad // dst = the leaf imm bits after pointer a; the next three are shortcuts for it
	opLoad8
	opLoad32
	opLoad64
	opStore // the leaf imm bits after pointer a = b; the next three are shortcuts for it
	opStore8
	opStore32
	opStore64

	opJump   // spend imm steps and go to b
	opBranch // spend imm steps and go to a ? b : c
	opReturn // spend imm steps and leave by exit b

	opClosure // call run
)

// instr is an instruction of the register code.
type instr struct {
	code         opcode
	dst, a, b, c reg
	lastTaint    taintID // the last that this instruction made, which spares a look-up
	imm          uint64  // for a scalar operation, the mask of the result or the sign bit to compare by
	params
	operation *operation
	run       func(r []cell)
	op        *mlirtext.Op
}

// params holds what a scalar operation knows at compile time.
type params struct {
	width, toWidth   uint16 // of the first operand and the result; of a leaf and its span
	flags            flags
	format, toFormat floats.Format
}

type flags uint16

const (
	noSignedWrap flags = 1 << iota
	noUnsignedWrap
	exact
	disjoint
	nonNegative
	edgeIsPoison // is_int_min_poison and is_zero_poison
	noNaNs
	noInfinities
	signedOrder
	folded // the operands are constants, so LLVM computes the result and the processor does not
)

func (p *params) has(f flags) bool { return p.flags&f != 0 }
func (p *params) bits() int        { return int(p.width) }
func (p *params) mask() uint64     { return lowBits(int(p.width)) }
func (p *params) signBit() uint64  { return 1 << (p.width - 1) }

func (p *params) signed(x uint64) int64 { return signed(x, int(p.width)) }

func lowBits(width int) uint64 { return 1<<uint(width) - 1 }

func signed(x uint64, width int) int64 {
	spare := uint(64-width) & 63
	return int64(x) << spare >> spare
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
