package sanitize

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// member returns the range of registers that the op's position names in an aggregate.
func (c *compiler) member(l *layout) (start, end int) {
	for _, i := range c.ints("position") {
		member, ok := l.member(i)
		c.require(ok)
		l, start = member.layout, start+member.cell
	}
	return start, start + l.cells
}

func (c *compiler) extractValue() {
	whole := c.operand(0)
	start, end := c.member(whole.layout)
	c.define(whole.regs[start:end])
}

func (c *compiler) insertValue() {
	whole := c.operand(0)
	start, end := c.member(whole.layout)
	c.define(slices.Concat(whole.regs[:start], c.operand(1).regs, whole.regs[end:]))
}

func (c *compiler) vectorOperand(i int) value {
	v := c.operand(i)
	c.require(v.kind == vectorKind)
	return v
}

// constantLane returns operand i if it is a constant that names a lane of the vector.
func (c *compiler) constantLane(vector value, i int) (int, bool) {
	c.scalarOperand(i, integerKind)
	lane, ok := c.literal(c.op.Operands[i])
	return int(lane), ok && lane < uint64(vector.count)
}

// laneTaint returns the taint of a result for which op picks a lane by index, if it has one.
func (m *machine) laneTaint(op *mlirtext.Op, index cell, lanes int) taintID {
	if index.taint == 0 && index.bits >= uint64(lanes) {
		return m.taints.blame(op, laneOutOfRange, index.bits, new(taintID))
	}
	if index.taint != 0 {
		return m.taints.spread(index.taint, allBitsLost, new(taintID))
	}
	return 0
}

func (c *compiler) extractElement() {
	vector := c.vectorOperand(0)
	if lane, ok := c.constantLane(vector, 1); ok {
		c.define(vector.lane(lane).regs)
		return
	}
	m := c.m
	op := c.op
	index := c.scalarOperand(1, integerKind)
	result := c.result()
	c.require(result.cells == vector.element.cells)
	c.closure(func(r []cell) {
		id := m.laneTaint(op, r[index], vector.count)
		for i, dst := range result.regs {
			r[dst] = (cell{taint: id})
			if id == 0 {
				r[dst] = r[vector.regs[int(r[index].bits)*result.cells+i]]
			}
		}
	})
}

func (c *compiler) insertElement() {
	vector, element := c.vectorOperand(0), c.operand(1)
	n := vector.element.cells
	c.require(element.cells == n)
	if lane, ok := c.constantLane(vector, 2); ok {
		c.define(slices.Concat(vector.regs[:lane*n], element.regs, vector.regs[(lane+1)*n:]))
		return
	}
	m := c.m
	op := c.op
	index := c.scalarOperand(2, integerKind)
	result := c.result()
	c.require(result.cells == vector.cells)
	c.steps += uint64(vector.count)
	c.closure(func(r []cell) {
		id := m.laneTaint(op, r[index], vector.count)
		for i, dst := range result.regs {
			switch {
			case id != 0:
				r[dst] = cell{taint: id}
			case i/n == int(r[index].bits):
				r[dst] = r[element.regs[i%n]]
			default:
				r[dst] = r[vector.regs[i]]
			}
		}
	})
}

func (c *compiler) shuffle() {
	a, b := c.vectorOperand(0), c.vectorOperand(1)
	var regs []reg
	for _, lane := range c.ints("mask") {
		c.require(lane < a.count+b.count)
		switch {
		case lane < 0:
			poison := c.newConstant(cell{taint: c.m.taints.fresh(c.op, poisonLane)})
			regs = append(regs, slices.Repeat([]reg{poison}, a.element.cells)...)
		case lane < a.count:
			regs = append(regs, a.lane(lane).regs...)
		default:
			regs = append(regs, b.lane(lane-a.count).regs...)
		}
	}
	c.define(regs)
}

// subvector returns the range of registers that a part takes at the op's position.
func (c *compiler) subvector(whole value, part *layout) (start, end int) {
	start = c.index("pos", whole.count) * whole.element.cells
	c.require(start+part.cells <= whole.cells)
	return start, start + part.cells
}

func (c *compiler) extractVector() {
	whole := c.vectorOperand(0)
	start, end := c.subvector(whole, c.resultLayout())
	c.define(whole.regs[start:end])
}

func (c *compiler) insertVector() {
	whole, part := c.vectorOperand(0), c.vectorOperand(1)
	if part.count > whole.count { // releases differ in the order of the operands
		whole, part = part, whole
	} else if part.count == whole.count {
		panic(notInterpreted(c.op))
	}
	start, end := c.subvector(whole, part.layout)
	c.define(slices.Concat(whole.regs[:start], part.regs, whole.regs[end:]))
}

func (c *compiler) stepVector() {
	l := c.resultLayout()
	regs := make([]reg, l.lanes())
	for i := range regs {
		regs[i] = c.newConstant(cell{bits: uint64(i) & lowBits(l.scalar().bits)})
	}
	c.define(regs)
}

func (c *compiler) transpose() {
	matrix := c.vectorOperand(0)
	rows := c.index("rows", maxValueCells)
	columns := c.index("columns", maxValueCells)
	c.require(matrix.count == rows*columns)
	var regs []reg
	for row := range rows {
		for column := range columns {
			regs = append(regs, matrix.lane(column*rows+row).regs...)
		}
	}
	c.define(regs)
}

func (c *compiler) bitcast() {
	from, l := c.operand(0), c.resultLayout()
	c.require(from.kind <= vectorKind && l.kind <= vectorKind && from.scalar().bits*from.lanes() == l.scalar().bits*l.lanes())
	if from.lanes() == l.lanes() {
		c.define(from.regs)
		return
	}
	m, to := c.m, c.result()
	c.steps += uint64(from.cells + to.cells)
	c.closure(func(r []cell) { m.regroup(r, from, to) })
}

// regroup cuts the bits of one value into the lanes of another.
func (m *machine) regroup(r []cell, from, to value) {
	sources, next := from.parts(), 0
	for i, target := range to.parts() {
		var bits, lost uint64
		var origin, last taintID
		for done := 0; done < target.bits; {
			source, c := sources[next], r[from.regs[next]]
			skip := int(target.offset-source.offset) + done
			n := min(source.bits-skip, target.bits-done)
			bits |= c.bits >> skip & lowBits(n) << done
			if missing := m.taints.lost(c.taint) >> skip & lowBits(n); missing != 0 {
				lost, origin = lost|missing<<done, m.taints.worst(origin, c.taint)
			}
			done += n
			if skip+n == source.bits {
				next++
			}
		}
		r[to.regs[i]] = cell{bits: bits, taint: m.taints.spread(origin, lost, &last)}
	}
}
