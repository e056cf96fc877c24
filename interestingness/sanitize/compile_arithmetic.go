package sanitize

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/floats"
)

const wideSteps = 50 // the cost of an operation on more than 64 bits

// flags reads the op's flags, in the spelling of any release.
func (c *compiler) flags() flags {
	var f flags
	set := func(flag flags, on bool) { f |= flag * flags(bit(on)) }
	for _, attr := range c.op.Properties {
		switch attr.Name {
		case "overflowFlags":
			set(noSignedWrap, strings.Contains(attr.Value, "nsw") || strings.HasPrefix(attr.Value, "1 ") ||
				strings.HasPrefix(attr.Value, "3 "))
			set(noUnsignedWrap, strings.Contains(attr.Value, "nuw") || strings.HasPrefix(attr.Value, "2 ") ||
				strings.HasPrefix(attr.Value, "3 "))
		case "fastmathFlags":
			set(noNaNs, allows(c.op, "nnan"))
			set(noInfinities, allows(c.op, "ninf"))
		case "isExact":
			f |= exact
		case "isDisjoint":
			f |= disjoint
		case "nonNeg":
			f |= nonNegative
		case "is_int_min_poison", "is_zero_poison":
			set(edgeIsPoison, attr.Value == "true")
		}
	}
	return f
}

// allows reports whether an op has a fast-math flag.
func allows(op *mlirtext.Op, flag string) bool {
	_, list, _ := strings.Cut(op.Attr("fastmathFlags"), "<")
	return list != "none>" && (list == "fast>" || strings.Contains(list, flag))
}

// compute applies an operation to each lane of its operands.
func (c *compiler) compute(o *operation, f flags, result *layout, operands ...value) value {
	c.require(len(operands) == o.arity && result.kind <= vectorKind)
	for _, v := range operands {
		c.require(v.kind < vectorKind || v.kind == vectorKind && v.count == result.lanes())
	}
	from, to := operands[0].scalar(), result.scalar()
	c.require(o.floats == (from.kind == floatKind))
	p := params{width: uint16(from.bits), toWidth: uint16(to.bits), flags: f | o.implied, format: from.format, toFormat: to.format}
	wide := from.cells > 1 || to.cells > 1
	hasUnknownFormat := from.kind == floatKind && from.format == 0 || to.kind == floatKind && to.format == 0
	if hasUnknownFormat || wide && o.wide == nil {
		panic(unknown("the op %s is not interpreted for %s", c.op.Name, c.op.Operands[0].Type))
	}
	v := c.newValue(result)
	for i := range result.lanes() {
		var regs [3][]reg
		for n, operand := range operands {
			regs[n] = operand.lane(i).regs
		}
		if wide {
			c.wideInstr(o, p, v.lane(i).regs, regs)
		} else {
			c.scalarInstr(o, p, v.regs[i], regs)
		}
	}
	if f&(noNaNs|noInfinities) != 0 && o != checkFastMath {
		v = c.checkFastMath(f, v, append([]value{v}, operands...))
	}
	return v
}

func (c *compiler) wideInstr(o *operation, p params, dst []reg, operands [3][]reg) {
	m, op := c.m, c.op
	c.steps += wideSteps
	c.closure(func(r []cell) { m.evaluateWide(op, o, &p, r, operands, dst) })
}

func (c *compiler) scalarInstr(o *operation, p params, dst reg, operands [3][]reg) {
	var regs [3]reg
	c.known[dst] = true
	for i, operand := range operands[:o.arity] {
		regs[i] = operand[0]
		c.known[dst] = c.known[dst] && c.known[operand[0]]
	}
	in := instr{dst: dst, a: regs[0], b: regs[1], c: regs[2], imm: lowBits(int(p.toWidth)), params: p, operation: o}
	switch {
	case p.format == floats.F64:
		in.code = o.fast64
	case p.format == floats.F16, p.format == floats.BF16:
	case p.format == floats.F32, p.flags == 0:
		in.code = o.fast
	default:
		in.code = o.checked
	}
	if o == less || o == lessEqual {
		in.imm = p.bias(p.flags)
	}
	if c.known[dst] && !strings.HasPrefix(c.op.Name, "llvm.intr.") && c.op.Name != "llvm.call" {
		in.flags |= folded
	}
	c.emit(in)
}

// checkFastMath makes a result poison where one of the floats breaks nnan or ninf.
func (c *compiler) checkFastMath(f flags, result value, floats []value) value {
	for _, v := range floats {
		if v.scalar().kind == floatKind {
			result = c.compute(checkFastMath, f, result.layout, v, result)
		}
	}
	return result
}

func (c *compiler) elementwise(o *operation) {
	c.require(len(c.op.Operands) == o.arity)
	if (o == floatAdd || o == floatSub) && c.contract(o) {
		return
	}
	var operands [3]value
	for i := range o.arity {
		operands[i] = c.operand(i)
	}
	c.define(c.compute(o, c.flags(), c.resultLayout(), operands[:o.arity]...).regs)
}

// contract fuses a sum with a product that only it uses, as the x86-64 back end
// does when both allow it.
func (c *compiler) contract(o *operation) bool {
	if !allows(c.op, "contract") || c.operand(0).scalar().format < floats.F32 {
		return false
	}
	for i, product := range c.op.Operands {
		factors, ok := definedBy(product, "llvm.fmul", 2)
		mayFuse := ok && allows(product.Def, "contract") && product.Def.Parent == c.op.Parent
		if !mayFuse || c.users(product) != 1 || c.known[c.value(product).regs[0]] {
			continue
		}
		terms := []value{c.value(factors[0]), c.value(factors[1]), c.operand(1 - i)}
		if o == floatSub {
			subtracted := &terms[2*(1-i)]
			*subtracted = c.compute(floatNegate, 0, subtracted.layout, *subtracted)
		}
		c.define(c.compute(fusedMultiplyAdd, c.flags(), c.resultLayout(), terms...).regs)
		return true
	}
	return false
}

// pair compiles an op that gives a struct of two results of the same operands.
func (c *compiler) pair(first, second *operation) {
	l := c.resultLayout()
	c.require(len(l.fields) == 2)
	operands := make([]value, len(c.op.Operands))
	for i := range operands {
		operands[i] = c.operand(i)
	}
	c.define(slices.Concat(
		c.compute(first, c.flags(), l.fields[0].layout, operands...).regs,
		c.compute(second, c.flags(), l.fields[1].layout, operands...).regs))
}

func (c *compiler) sineAndCosine() { c.pair(mathFunctions["sin"], mathFunctions["cos"]) }

// integerPredicates holds the predicates of llvm.icmp by their numbers.
var integerPredicates = [...]struct {
	operation *operation
	order     flags
	swapped   bool
}{
	{equal, 0, false}, {notEqual, 0, false},
	{less, signedOrder, false}, {lessEqual, signedOrder, false}, {less, signedOrder, true}, {lessEqual, signedOrder, true},
	{less, 0, false}, {lessEqual, 0, false}, {less, 0, true}, {lessEqual, 0, true},
}

func (c *compiler) compareIntegers() {
	predicate := integerPredicates[c.index("predicate", len(integerPredicates))]
	a, b := c.operand(0), c.operand(1)
	if predicate.swapped {
		a, b = b, a
	}
	c.define(c.compute(predicate.operation, predicate.order, c.resultLayout(), a, b).regs)
}

func (c *compiler) compareFloats() {
	accepted := c.number(floatPredicates[c.index("predicate", len(floatPredicates))])
	c.define(c.compute(floatCompare, c.flags(), c.resultLayout(), c.operand(0), c.operand(1), accepted).regs)
}

func (c *compiler) classify() {
	c.define(c.compute(floatClass, 0, c.resultLayout(), c.operand(0), c.number(uint64(c.index("bit", 1<<10)))).regs)
}

func (c *compiler) choose() {
	v := c.selected(c.operand(0), c.operand(1), c.operand(2))
	if f := c.flags(); f != 0 {
		v = c.checkFastMath(f, v, []value{v})
	}
	c.define(v.regs)
}

func (c *compiler) selected(condition, a, b value) value {
	c.require(a.layout == b.layout && condition.scalar().bits == 1 && (condition.kind != vectorKind || condition.count == a.lanes()))
	v := c.newValue(a.layout)
	for i, part := range v.parts() {
		on := condition.regs[i*condition.cells/v.cells]
		c.emit(instr{code: opSelect, dst: v.regs[i], a: on, b: a.regs[i], c: b.regs[i], params: params{width: uint16(part.bits)}})
		c.known[v.regs[i]] = c.known[on] && c.known[a.regs[i]] && c.known[b.regs[i]]
	}
	return v
}

func (c *compiler) freeze() {
	m, op, from, to := c.m, c.op, c.operand(0), c.result()
	c.require(from.layout == to.layout)
	c.steps += uint64(from.cells)
	c.closure(func(r []cell) {
		for i, dst := range to.regs {
			r[dst] = m.freeze(op, r[from.regs[i]])
		}
	})
}

func (c *compiler) identity() { c.define(c.operand(0).regs) }

// resized truncates or extends each lane of an integer.
func (c *compiler) resized(v value, extend *operation, to *layout) value {
	switch from := v.scalar(); {
	case from.bits == to.scalar().bits:
		return v
	case from.bits > to.scalar().bits:
		return c.compute(truncate, 0, to, v)
	}
	return c.compute(extend, 0, to, v)
}

// reductions holds the operations of llvm.intr.vector.reduce.
var reductions = map[string]*operation{
	"add": add, "mul": mul, "and": and, "or": or, "xor": xor,
	"smin": signedMin, "smax": signedMax, "umin": unsignedMin, "umax": unsignedMax,
	"fadd": floatAdd, "fmul": floatMul, "fmin": minNumber, "fmax": maxNumber, "fminimum": minimum, "fmaximum": maximum,
}

func (c *compiler) reduce(o *operation) {
	hasStart := o == floatAdd || o == floatMul
	vector, f := c.operand(int(bit(hasStart))), c.flags()
	terms := make([]value, vector.lanes())
	for i := range terms {
		terms[i] = vector.lane(i)
	}
	// Where the order is open, the back end folds the upper half onto the lower.
	if n := len(terms); n&(n-1) == 0 && (!hasStart || allows(c.op, "reassoc")) {
		for n /= 2; n > 0; n /= 2 {
			for i := range n {
				terms[i] = c.compute(o, f, vector.scalar(), terms[i], terms[i+n])
			}
		}
		terms = terms[:1]
	}
	if hasStart {
		terms = slices.Insert(terms, 0, c.operand(0))
	}
	total := terms[0]
	for _, term := range terms[1:] {
		total = c.compute(o, f, vector.scalar(), total, term)
	}
	c.define(total.regs)
}

// multiplyMatrices multiplies matrices that are stored column by column.
func (c *compiler) multiplyMatrices() {
	a, b := c.operand(0), c.operand(1)
	rows := c.index("lhs_rows", maxValueCells)
	inner := c.index("lhs_columns", maxValueCells)
	columns := c.index("rhs_columns", maxValueCells)
	c.require(a.lanes() == rows*inner && b.lanes() == inner*columns)
	times, plus, element := mul, add, a.scalar()
	if element.kind == floatKind {
		times, plus = floatMul, floatAdd
	}
	var regs []reg
	for column := range columns {
		for row := range rows {
			sum := c.compute(times, 0, element, a.lane(row), b.lane(column*inner))
			for k := 1; k < inner; k++ {
				sum = c.compute(plus, 0, element, sum, c.compute(times, 0, element, a.lane(k*rows+row), b.lane(column*inner+k)))
			}
			regs = append(regs, sum.regs...)
		}
	}
	c.define(regs)
}
