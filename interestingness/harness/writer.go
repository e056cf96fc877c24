package harness

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
)

type value = mlirtext.Value

// writer adds symbols to a subject.
type writer struct {
	*subject
	form      Form
	added     []*mlirtext.Op
	alignment func() int
}

func (s *subject) newWriter(form Form) *writer {
	return &writer{subject: s, form: form, alignment: sync.OnceValue(func() int { return promisedAlignment(s.ops) })}
}

func (w *writer) symbol(name string) *mlirtext.Op {
	for _, op := range slices.Concat(w.ops, w.added) {
		if op.Symbol() == name {
			return op
		}
	}
	return nil
}

func (w *writer) freshName(base string) string {
	name := base
	for i := 1; w.symbol(name) != nil; i++ {
		name = fmt.Sprint(base, i)
	}
	return name
}

// function adds one without results, and returns its body.
func (w *writer) function(name string, inputs ...mlirtext.Type) block {
	w.added = append(w.added, build.Function(name, inputs, nil))
	return block{w.added[len(w.added)-1].AddRegion(inputs...)}
}

// global adds one with some contents, and returns its buffer.
func (w *writer) global(b block, base string, contents mlirtext.Constant) *value {
	shape, _ := contents.Type.Shaped()
	shape.Kind = "memref"
	name := w.freshName(base)
	global := build.Global(name, shape.Type(), contents.String())
	w.added = slices.Insert(w.added, 0, w.aligned(global))
	return b.put(build.GetGlobal(name, shape.Type())).Results[0]
}

// aligned gives an op that makes a buffer the alignment that the subject expects of any.
func (w *writer) aligned(op *mlirtext.Op) *mlirtext.Op {
	if alignment := w.alignment(); alignment > 0 {
		op.SetAttr("alignment", fmt.Sprint(alignment, " : i64"))
	}
	return op
}

var alignedArgument = regexp.MustCompile(`llvm\.align = (\d+)`)

// promisedAlignment returns the greatest that some ops promise of a buffer, or 0.
func promisedAlignment(ops []*mlirtext.Op) (greatest int) {
	for _, top := range ops {
		for op := range top.Walk() {
			if promised, ok := mlirtext.Ints(op.Attr("alignment")); ok && len(promised) == 1 && len(op.Operands) > 0 &&
				!dialect.Is(op, dialect.Allocates) {
				greatest = max(greatest, promised[0])
			}
			for _, match := range alignedArgument.FindAllStringSubmatch(op.Attr("arg_attrs"), -1) {
				promised, _ := strconv.Atoi(match[1])
				greatest = max(greatest, promised)
			}
		}
	}
	return greatest
}

// finish returns the module. It shares the subject's ops with every other that is made.
func (w *writer) finish() *mlirtext.Module {
	ops := slices.Clone(w.ops)
	for i, op := range ops {
		if _, ok := w.external[op]; ok {
			ops[i] = w.standIn(op)
		}
	}
	return w.entry.moduleOf(append(ops, w.added...))
}

func (e Entry) moduleOf(ops []*mlirtext.Op) *mlirtext.Module {
	outer := mlirtext.NewOp("builtin.module", nil)
	if holder := e.function.ParentOp(); holder != nil {
		outer.Attributes = holder.Attributes
	}
	outer.AddRegion().Append(ops...)
	m := *e.module
	m.Body = &mlirtext.Block{}
	m.Body.Append(outer)
	return &m
}

// block is one that ops are added to.
type block struct{ *mlirtext.Block }

func (b block) add(name string, operands []*value, results ...mlirtext.Type) *mlirtext.Op {
	return b.put(mlirtext.NewOp(name, operands, results...))
}

func (b block) put(op *mlirtext.Op) *mlirtext.Op {
	op.Location = "loc(unknown)" // or it would be given a line that the user's file has too
	b.Append(op)
	return op
}

func (b block) value(name string, t mlirtext.Type, operands ...*value) *value {
	return b.add(name, operands, t).Results[0]
}

// cast converts a value by an op, unless it has the type already.
func (b block) cast(name string, t mlirtext.Type, v *value) *value {
	if v.Type == t {
		return v
	}
	return b.value(name, t, v)
}

func (b block) constant(c mlirtext.Constant) *value {
	return b.put(build.Constant(c.Type, c.String())).Results[0]
}

func (b block) integer(t mlirtext.Type, n int64) *value {
	scalar, _ := t.Element().Scalar()
	return b.constant(mlirtext.Constant{Type: t, Data: scalar.FromInt(n)})
}

func (b block) index(n int) *value { return b.integer("index", int64(n)) }

// affine returns a*x + y.
func (b block) affine(a, x, y *value) *value {
	return b.value("arith.addi", "index", b.value("arith.muli", "index", a, x), y)
}

func (b block) call(name string, arguments ...*value) {
	b.put(build.Call(name, arguments))
}

func (w *writer) alloc(b block, t mlirtext.Type, sizes ...*value) *value {
	return w.aligned(b.put(build.Alloc(t, sizes...))).Results[0]
}

// loop runs a body some times, and returns the values that it carries.
func (b block) loop(times *value, start []*value, body func(b block, i *value, carried []*value) []*value) []*value {
	types := build.TypesOf(start)
	loop := b.add("scf.for", append([]*value{b.index(0), times, b.index(1)}, start...), types...)
	inner := block{loop.AddRegion(append([]mlirtext.Type{"index"}, types...)...)}
	inner.add("scf.yield", body(inner, inner.Args[0], inner.Args[1:]))
	return loop.Results
}

// nest runs a body at each index of some sizes.
func (b block) nest(sizes, outer []*value, body func(b block, index []*value)) {
	if len(sizes) == 0 {
		body(b, outer)
		return
	}
	b.loop(sizes[0], nil, func(b block, i *value, _ []*value) []*value {
		b.nest(sizes[1:], append(slices.Clip(outer), i), body)
		return nil
	})
}
