package sanitize

import (
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

const instrBytes = 64

// compiler turns one function into register code.
type compiler struct {
	m *machine
	f *function

	values map[*mlirtext.Value]value
	// known says of each register whether LLVM would fold it to a constant.
	known  []bool
	starts map[*mlirtext.Block]reg
	jumps  []jump
	uses   map[*mlirtext.Value]int // filled on demand

	op    *mlirtext.Op // the one being compiled
	steps uint64       // the cost of its block so far
}

// jump is a target in the code that waits for its block's address.
type jump struct {
	at        int
	otherwise bool // the target is c, not b
	to        *mlirtext.Block
}

// emitters holds the ops that need more than a table of scalar operations.
var emitters map[string]func(*compiler)

func init() { // not an initialiser, which would refer to itself through calls
	emitters = map[string]func(*compiler){
		"llvm.mlir.constant":  (*compiler).constant,
		"llvm.mlir.zero":      func(c *compiler) { c.splat(cell{}) },
		"llvm.mlir.undef":     func(c *compiler) { c.splat(cell{taint: c.m.taints.fresh(c.op, undefConstant)}) },
		"llvm.mlir.poison":    func(c *compiler) { c.splat(cell{taint: c.m.taints.fresh(c.op, poisonConstant)}) },
		"llvm.mlir.addressof": func(c *compiler) { c.splat(c.m.address(symbolName(c.op.Attr("global_name")))) },

		"llvm.br":          (*compiler).branch,
		"llvm.cond_br":     (*compiler).conditionalBranch,
		"llvm.switch":      (*compiler).multiwayBranch,
		"llvm.return":      (*compiler).leave,
		"llvm.call":        (*compiler).call,
		"llvm.unreachable": func(c *compiler) { c.stop(faulty(c.op, Unreachable, "is reached although it is marked unreachable")) },
		"llvm.intr.assume": (*compiler).assume,

		"llvm.intr.trap": (*compiler).trap, "llvm.intr.debugtrap": (*compiler).trap, "llvm.intr.ubsantrap": (*compiler).trap,

		"llvm.icmp":            (*compiler).compareIntegers,
		"llvm.fcmp":            (*compiler).compareFloats,
		"llvm.select":          (*compiler).choose,
		"llvm.freeze":          (*compiler).freeze,
		"llvm.intr.is.fpclass": (*compiler).classify,
		"llvm.intr.sincos":     (*compiler).sineAndCosine,

		"llvm.addrspacecast": (*compiler).identity, "llvm.intr.ssa.copy": (*compiler).identity,
		"llvm.intr.expect": (*compiler).identity, "llvm.intr.expect.with.probability": (*compiler).identity,

		"llvm.extractvalue":   (*compiler).extractValue,
		"llvm.insertvalue":    (*compiler).insertValue,
		"llvm.extractelement": (*compiler).extractElement,
		"llvm.insertelement":  (*compiler).insertElement,
		"llvm.shufflevector":  (*compiler).shuffle,
		"llvm.bitcast":        (*compiler).bitcast,

		"llvm.intr.vector.extract": (*compiler).extractVector, "llvm.intr.vector.insert": (*compiler).insertVector,
		"llvm.intr.stepvector": (*compiler).stepVector, "llvm.intr.experimental.stepvector": (*compiler).stepVector,
		"llvm.intr.matrix.transpose": (*compiler).transpose, "llvm.intr.matrix.multiply": (*compiler).multiplyMatrices,

		"llvm.alloca":            (*compiler).alloca,
		"llvm.intr.stacksave":    (*compiler).saveStack,
		"llvm.intr.stackrestore": (*compiler).restoreStack,
		"llvm.getelementptr":     (*compiler).elementPointer,
		"llvm.ptrtoint":          (*compiler).pointerToInteger,
		"llvm.inttoptr":          (*compiler).integerToPointer,
		"llvm.load":              (*compiler).load,
		"llvm.store":             (*compiler).store,
		"llvm.atomicrmw":         (*compiler).readModifyWrite,
		"llvm.cmpxchg":           (*compiler).compareExchange,
		"llvm.intr.memcpy":       func(c *compiler) { c.bulk((*machine).copyDisjoint) },
		"llvm.intr.memmove":      func(c *compiler) { c.bulk((*machine).copyBytes) },
		"llvm.intr.memset":       func(c *compiler) { c.bulk((*machine).fill) },

		"llvm.intr.masked.load":          func(c *compiler) { c.maskedLoad(consecutive) },
		"llvm.intr.masked.gather":        func(c *compiler) { c.maskedLoad(scattered) },
		"llvm.intr.masked.expandload":    func(c *compiler) { c.maskedLoad(compressed) },
		"llvm.intr.masked.store":         func(c *compiler) { c.maskedStore(consecutive) },
		"llvm.intr.masked.scatter":       func(c *compiler) { c.maskedStore(scattered) },
		"llvm.intr.masked.compressstore": func(c *compiler) { c.maskedStore(compressed) },
	}
	for _, hint := range []string{
		"fence", "intr.prefetch", "intr.lifetime.start", "intr.lifetime.end", "intr.experimental.noalias.scope.decl",
		"intr.dbg.declare", "intr.dbg.value", "intr.dbg.label",
	} {
		emitters["llvm."+hint] = func(*compiler) {}
	}
	for name, o := range mathFunctions {
		emitters["llvm.intr."+name] = func(c *compiler) { c.elementwise(o) }
	}
	for _, table := range []map[string]*operation{integerOps, floatOps} {
		for name, o := range table {
			emitters[name] = func(c *compiler) { c.elementwise(o) }
		}
	}
	for name, pair := range overflowOps {
		emitters[name] = func(c *compiler) { c.pair(pair.wrapped, pair.overflows) }
	}
	for name, o := range reductions {
		emitters["llvm.intr.vector.reduce."+name] = func(c *compiler) { c.reduce(o) }
	}
}

func (m *machine) compile(f *function) {
	ops := 0
	for _, block := range f.body.Blocks {
		ops += len(block.Ops)
	}
	c := &compiler{
		m: m, f: f, op: f.body.Parent,
		values: make(map[*mlirtext.Value]value, ops),
		known:  make([]bool, 0, ops),
		starts: make(map[*mlirtext.Block]reg, len(f.body.Blocks)),
	}
	f.code, f.constants = make([]instr, 0, ops/2+1), make([]cell, 0, ops)
	c.newConstant(cell{}) // register zero
	f.params = c.arguments(f.body.Blocks[0])
	for _, block := range reversePostorder(f.body.Blocks[0]) {
		c.block(block)
	}
	for _, j := range c.jumps {
		if in := &f.code[j.at]; j.otherwise {
			in.c = c.starts[j.to]
		} else {
			in.b = c.starts[j.to]
		}
	}
}

// reversePostorder lists the reachable blocks so that definitions come before their uses.
func reversePostorder(entry *mlirtext.Block) []*mlirtext.Block {
	var order []*mlirtext.Block
	seen := map[*mlirtext.Block]bool{}
	var visit func(*mlirtext.Block)
	visit = func(block *mlirtext.Block) {
		if block == nil || seen[block] {
			return
		}
		seen[block] = true
		if last := block.Last(); last != nil {
			for _, next := range slices.Backward(last.Successors) {
				visit(next)
			}
		}
		order = append(order, block)
	}
	visit(entry)
	slices.Reverse(order)
	return order
}

var terminators = []string{"llvm.br", "llvm.cond_br", "llvm.switch", "llvm.return", "llvm.unreachable"}

// block compiles a block. An op that cannot be compiled becomes an instruction
// that ends the run, so that it matters only if it is reached.
func (c *compiler) block(block *mlirtext.Block) {
	start, jumps := len(c.f.code), len(c.jumps)
	c.starts[block], c.steps = reg(start), 0
	defer func() {
		if stop := recover(); stop != nil {
			result, ok := stop.(Result)
			if !ok || c.m.used > maxMemoryBytes {
				panic(stop)
			}
			c.f.code, c.jumps = c.f.code[:start], c.jumps[:jumps]
			c.stop(result)
		}
	}()
	for i, op := range block.Ops {
		c.op, start = op, len(c.f.code)
		emit := emitters[op.Name]
		if emit == nil {
			panic(notInterpreted(op))
		}
		c.require(slices.Contains(terminators, op.Name) == (i == len(block.Ops)-1))
		c.steps++
		emit(c)
		c.steps += uint64(max(len(c.f.code)-start-1, 0))
	}
	c.require(len(block.Ops) > 0)
}

func malformed(op *mlirtext.Op) Result { return unknown("an op %s is malformed", op.Name) }

func (c *compiler) require(wellFormed bool) {
	if !wellFormed {
		panic(malformed(c.op))
	}
}

func (c *compiler) emit(in instr) int {
	c.m.reserve(instrBytes)
	in.op = c.op
	c.f.code = append(c.f.code, in)
	return len(c.f.code) - 1
}

func (c *compiler) here() reg { return reg(len(c.f.code)) }

func (c *compiler) closure(run func(r []cell)) { c.emit(instr{code: opClosure, run: run}) }

func (c *compiler) stop(result Result) { c.closure(func([]cell) { panic(result) }) }

func (c *compiler) move(dst, src reg) { c.emit(instr{code: opMove, dst: dst, a: src}) }

func (c *compiler) newReg() reg {
	c.m.reserve(cellBytes)
	c.f.constants = append(c.f.constants, cell{})
	c.known = append(c.known, false)
	return reg(len(c.known) - 1)
}

func (c *compiler) newConstant(content cell) reg {
	r := c.newReg()
	c.f.constants[r], c.known[r] = content, true
	return r
}

// number returns a constant i64.
func (c *compiler) number(n uint64) value {
	return value{c.m.layout("i64"), []reg{c.newConstant(cell{bits: n})}}
}

// newValue gives registers to a value that instructions will compute.
func (c *compiler) newValue(l *layout) value {
	v := value{l, make([]reg, l.cells)}
	for i := range v.regs {
		v.regs[i] = c.newReg()
	}
	return v
}

// valueLayout returns the layout of a type that is small enough for registers.
func (c *compiler) valueLayout(t mlirtext.Type) *layout {
	l := c.m.layout(t)
	if l.cells > maxValueCells {
		panic(unknown("a value of type %.80s is too large", t))
	}
	return l
}

func (c *compiler) resultLayout() *layout {
	c.require(len(c.op.Results) == 1)
	l := c.valueLayout(c.op.Results[0].Type)
	c.m.reserve(4 * uint64(l.cells)) // for its list of registers
	return l
}

// define makes regs the op's result.
func (c *compiler) define(regs []reg) {
	l := c.resultLayout()
	c.require(len(regs) == l.cells)
	c.values[c.op.Results[0]] = value{l, regs}
}

// result gives the op's result registers of its own.
func (c *compiler) result() value {
	v := c.newValue(c.resultLayout())
	c.values[c.op.Results[0]] = v
	return v
}

func (c *compiler) value(v *mlirtext.Value) value {
	compiled, ok := c.values[v]
	c.require(ok)
	return compiled
}

func (c *compiler) operand(i int) value {
	c.require(i < len(c.op.Operands))
	return c.value(c.op.Operands[i])
}

// scalarOperand returns the register of an operand that is a scalar of at most 64 bits.
func (c *compiler) scalarOperand(i int, kind typeKind) reg {
	v := c.operand(i)
	c.require(v.kind == kind && v.cells == 1)
	return v.regs[0]
}

func (c *compiler) flatten(values []*mlirtext.Value) []reg {
	regs := make([]reg, 0, len(values))
	for _, v := range values {
		regs = append(regs, c.value(v).regs...)
	}
	return regs
}

// arguments returns the registers of a block's arguments, which are consecutive.
func (c *compiler) arguments(block *mlirtext.Block) []reg {
	for _, arg := range block.Args {
		if _, ok := c.values[arg]; !ok {
			c.values[arg] = c.newValue(c.valueLayout(arg.Type))
		}
	}
	return c.flatten(block.Args)
}

// ints reads an attribute that is a list of integers.
func (c *compiler) ints(name string) []int {
	ints, ok := mlirtext.Ints(c.op.Attr(name))
	c.require(ok)
	return ints
}

// index reads an attribute that is an integer from 0 up to but not including limit.
func (c *compiler) index(name string, limit int) int {
	literal, _, _ := strings.Cut(c.op.Attr(name), " ")
	n, err := strconv.Atoi(literal)
	c.require(err == nil && 0 <= n && n < limit)
	return n
}

func symbolName(reference string) string { return mlirtext.Unquote(strings.TrimPrefix(reference, "@")) }

// definedBy returns the operands of the op that defines v, if it has that name and that many.
func definedBy(v *mlirtext.Value, name string, operands int) ([]*mlirtext.Value, bool) {
	if v.Def == nil || v.Def.Name != name || len(v.Def.Operands) != operands {
		return nil, false
	}
	return v.Def.Operands, true
}

// literal returns the bits of a value that is a constant of one register.
func (c *compiler) literal(v *mlirtext.Value) (uint64, bool) {
	if _, ok := definedBy(v, "llvm.mlir.constant", 0); !ok || len(c.value(v).regs) != 1 {
		return 0, false
	}
	return c.f.constants[c.value(v).regs[0]].bits, true
}

// users counts the uses of v in the function.
func (c *compiler) users(v *mlirtext.Value) int {
	if c.uses == nil {
		c.uses = map[*mlirtext.Value]int{}
		for op := range c.f.body.Parent.Walk() {
			for _, operand := range op.Operands {
				c.uses[operand]++
			}
		}
	}
	return c.uses[v]
}
