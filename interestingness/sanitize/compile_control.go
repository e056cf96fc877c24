package sanitize

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

func sameType(a, b *mlirtext.Value) bool { return a.Type == b.Type }

// edge passes arguments to a block and jumps there.
func (c *compiler) edge(to *mlirtext.Block, args []*mlirtext.Value, steps uint64) {
	c.require(to != nil && slices.EqualFunc(args, to.Args, sameType))
	sources, targets := c.flatten(args), c.arguments(to)
	// The moves happen at once, so save each source that an earlier move overwrites.
	for i, source := range sources {
		if targets[0] <= source && source < targets[i] {
			sources[i] = c.newReg()
			c.move(sources[i], source)
		}
	}
	for i, source := range sources {
		if source != targets[i] {
			c.move(targets[i], source)
		}
	}
	c.jumps = append(c.jumps, jump{at: c.emit(instr{code: opJump, imm: steps + uint64(max(len(sources)-1, 0))}), to: to})
}

func (c *compiler) branch() {
	c.require(len(c.op.Successors) == 1)
	c.edge(c.op.Successors[0], c.op.Operands, c.steps)
}

// segments cuts values into runs of the lengths that an attribute lists.
func (c *compiler) segments(values []*mlirtext.Value, attr string, count int) [][]*mlirtext.Value {
	lengths := c.ints(attr)
	c.require(len(lengths) == count)
	runs := make([][]*mlirtext.Value, count)
	for i, n := range lengths {
		c.require(0 <= n && n <= len(values))
		runs[i], values = values[:n], values[n:]
	}
	return runs
}

func (c *compiler) conditionalBranch() {
	c.require(len(c.op.Successors) == 2)
	var args [2][]*mlirtext.Value
	if len(c.op.Operands) > 1 {
		copy(args[:], c.segments(c.op.Operands, "operandSegmentSizes", 3)[1:])
	}
	at := c.emit(instr{code: opBranch, a: c.scalarOperand(0, integerKind), imm: c.steps})
	for i, to := range c.op.Successors {
		switch {
		case to != nil && len(args[i]) == 0 && len(to.Args) == 0:
			c.jumps = append(c.jumps, jump{at: at, otherwise: i == 1, to: to})
			continue
		case i == 0:
			c.f.code[at].b = c.here()
		default:
			c.f.code[at].c = c.here()
		}
		c.edge(to, args[i], 0)
	}
}

// onlyIf emits code that runs if the condition is set.
func (c *compiler) onlyIf(condition reg, emit func()) {
	at := c.emit(instr{code: opBranch, a: condition, b: c.here() + 1})
	emit()
	c.f.code[at].c = c.here()
}

func (c *compiler) multiwayBranch() {
	c.require(len(c.op.Successors) > 0)
	subject, cases := c.operand(0), c.op.Successors[1:]
	c.require(subject.kind == integerKind)
	operands := c.segments(c.op.Operands, "operandSegmentSizes", 3)
	if len(cases) > 0 {
		args := c.segments(operands[2], "case_operand_segments", len(cases))
		labels := c.constantValue(c.op.Attr("case_values"), vectorLayout(subject.layout, len(cases)))
		for i, to := range cases {
			matches := c.compute(equal, 0, c.m.layout("i1"), subject, labels.lane(i))
			c.onlyIf(matches.regs[0], func() { c.edge(to, args[i], c.steps+uint64(i)) })
		}
	}
	c.edge(c.op.Successors[0], operands[1], c.steps+uint64(len(cases)))
}

func (c *compiler) leave() {
	e := exit{op: c.op}
	if len(c.op.Operands) > 0 {
		e.value = c.operand(0)
	}
	c.emit(instr{code: opReturn, b: reg(len(c.f.exits)), imm: c.steps})
	c.f.exits = append(c.f.exits, e)
}

func (c *compiler) trap() { c.stop(Result{Status: Aborted, Reason: "the program traps"}) }

func (c *compiler) assume() {
	m, op, condition := c.m, c.op, c.scalarOperand(0, integerKind)
	c.closure(func(r []cell) {
		if m.defined(r[condition], op, branchedOn) == 0 {
			panic(faulty(op, Unreachable, "assumes something that is false"))
		}
	})
	if op.Attr("op_bundle_tags") == `["align"]` && len(op.Operands) == 3 {
		pointer, align := c.scalarOperand(1, pointerKind), c.scalarOperand(2, integerKind)
		c.closure(func(r []cell) { m.checkAlignment(op, r[pointer], r[align].bits) })
	}
}

func (c *compiler) call() {
	if !c.op.HasAttr("callee") {
		c.indirectCall()
		return
	}
	m, op, name := c.m, c.op, symbolName(c.op.Attr("callee"))
	c.require(m.symbols[name] != nil)
	if probe, ok := m.opts.Probes[name]; ok {
		c.probe(name, probe)
		return
	}
	callee := m.function(name)
	if callee == nil {
		c.libraryCall(name)
		return
	}
	c.require(slices.EqualFunc(op.Operands, callee.body.Blocks[0].Args, sameType))
	if strings.Contains(m.symbols[name].Attr("arg_attrs"), "llvm.byval") {
		panic(unknown("the attribute llvm.byval is not interpreted"))
	}
	args, results := c.flatten(op.Operands), c.callResults()
	c.closure(func(r []cell) { m.call(op, callee, r, args, results) })
}

func (c *compiler) callResults() []reg {
	c.steps += uint64(len(c.op.Operands))
	if len(c.op.Results) == 0 {
		return nil
	}
	return c.result().regs
}

func (c *compiler) indirectCall() {
	m, op, pointer := c.m, c.op, c.scalarOperand(0, pointerKind)
	args, results := c.flatten(op.Operands[1:]), c.callResults()
	c.closure(func(r []cell) {
		p := r[pointer]
		var callee *function
		if o := m.objects[p.object]; m.defined(p, op, asAddress) == p.object.base() && o.kind == functionCode {
			callee = m.function(mlirtext.Unquote(o.op.Attr("sym_name")))
		}
		if callee == nil || !slices.EqualFunc(op.Operands[1:], callee.body.Blocks[0].Args, sameType) {
			panic(unknown("an indirect call does not reach a function of its type with a body"))
		}
		m.call(op, callee, r, args, results)
	})
}
