package passes

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
)

// cut is a new program made of one op and some of what leads to it. All else
// that they need is replaced by what the baseline held at one moment.
type cut struct {
	*program
	trace  *trace
	target *op
	moment int
	depth  int  // how many steps back from the target ops are kept
	opaque bool // pass the inputs as arguments, since constants may be folded
	varied bool // change one element of each splat input, which is cheaper and stops most folders too
	bits   bool // also print the bits of one float, of which the runner shows only six digits
	// focus, if set, is the one value to print, and element the one element of it that is a buffer's.
	focus   *value
	element int
}

func (o *observer) cuts(ctx context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
	p, traces, err := o.observe(ctx, m)
	if len(traces) == 0 {
		return nil, err
	}
	var list []reduce.Edit
	for _, c := range p.allCuts(traces, cutsToReduce) {
		list = append(list, reduce.Edit{Key: fmt.Sprint(c.target.ID, c.moment, c.depth, c.opaque, c.varied, c.focus != nil), Body: c.body})
	}
	if !o.reported && o.Independent != nil {
		o.reported, err = true, o.reportIndependent(ctx, p, traces[len(traces)-1])
	}
	return list, err
}

// cutsToReduce lists the kinds of cut, those that most often keep a bug first.
var cutsToReduce = []cut{{depth: 1}, {depth: 0, opaque: true}, {depth: 0, varied: true}, {depth: 2}, {depth: 3, opaque: true}, {depth: 5}}

// allCuts lists cuts at the places where the sides were seen to diverge. A probe can
// hide a bug, so cuts of some kinds at every other statement follow.
func (p *program) allCuts(traces []*trace, kinds []cut) (cuts []cut) {
	for _, t := range traces {
		divergences := t.divergences()
		for _, at := range divergences[:min(len(divergences), 2)] {
			cuts = append(cuts, p.cutsAt(t, at)...)
		}
	}
	coarse, targets := traces[len(traces)-1], p.statements()
	for _, step := range kinds {
		for _, target := range targets {
			step.program = p
			step.trace = coarse
			step.target = target
			step.moment = len(coarse.baseline)
			cuts = append(cuts, step)
		}
	}
	return cuts
}

// cutsAt lists cuts at one place and at the ops around it, with more and more of what leads there.
func (p *program) cutsAt(t *trace, at divergence) (cuts []cut) {
	for _, depth := range []int{0, 1, 2, 3, 5, 8} {
		for target := at.op(); target != nil && acceptsCalls(target.Parent); target = target.ParentOp() {
			c := cut{program: p, trace: t, target: target, moment: at.moment, depth: depth}
			if target == at.op() && (at.after || at.value.Def != nil) {
				c.focus, c.element = at.value, at.element
			}
			varied, opaque := c, c
			varied.varied, opaque.opaque = true, true
			cuts = append(cuts, c, varied, opaque)
		}
	}
	return cuts
}

// reportIndependent tells of several divergences if each still shows when it is cut out. Probes can cause bugs too.
func (o *observer) reportIndependent(ctx context.Context, p *program, t *trace) error {
	var programs, names []string
	for _, at := range t.divergences() {
		if target := at.op(); target != nil && (at.after || at.value.Def != nil) {
			if body := (cut{program: p, trace: t, target: target, moment: at.moment, depth: 1}).body(); body != nil {
				programs = append(programs, (&mlirtext.Module{Body: body}).String())
				names = append(names, target.Name)
			}
		}
	}
	if len(programs) < 2 {
		return nil
	}
	observations, err := o.Observe(ctx, programs, nil)
	var confirmed []string
	for i, seen := range observations {
		if seen.Baseline.Status == sanitize.Clean && seen.Variant.Status != sanitize.Unknown &&
			seen.Baseline.Output != seen.Variant.Output {
			confirmed = append(confirmed, names[i])
		}
	}
	if len(confirmed) > 1 {
		o.Independent(confirmed)
	}
	return err
}

// statements returns the ops worth cutting at: one of each kind before a second of any, and the most involved first.
func (p *program) statements() []*op {
	var targets []*op
	turn, seen := map[*op]int{}, map[string]int{}
	for _, o := range p.ops {
		if dialect.Is(o.ParentOp(), dialect.Function) && p.worthCuttingAt(o) {
			targets = append(targets, o)
			turn[o] = seen[o.Name]
			seen[o.Name]++
		}
	}
	weight := func(o *op) int { return len(o.Operands) + len(o.Properties) + 4*len(o.Regions) }
	// Scalar arithmetic is plentiful and seldom at fault alone, so a loop counts for several turns of it.
	slices.SortStableFunc(targets, func(a, b *op) int { return cmp.Compare((turn[a]+1)*weight(b), (turn[b]+1)*weight(a)) })
	return targets
}

func (p *program) worthCuttingAt(o *op) bool {
	if dialect.ConstantAttr(o) != "" || dialect.Is(o, dialect.Allocates|dialect.Views) || dialect.EndsBlock(o) || p.isPrint(o) {
		return false
	}
	return len(o.Results) != 1 || hasConstants(o.Results[0].Type)
}

// slice returns the ops that the cut keeps, in text order, or nil if some input was not observed.
func (c cut) slice() []*op {
	depths := map[*op]int{c.target: 0}
	for queue := []*op{c.target}; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		keep := func(other *op, steps int) {
			if _, kept := depths[other]; !kept && other != nil {
				depths[other] = depths[o] + steps
				queue = append(queue, other)
			}
		}
		for _, v := range captured(o) {
			_, observed := c.trace.last(site{value: v}, c.moment)
			switch {
			case isPlainBuffer(v) && dialect.Root(v) == v:
			case !observed && v.Def == nil:
				return nil
			case !observed:
				keep(v.Def, 0)
			case depths[o] < c.depth:
				keep(v.Def, 1)
			}
		}
		if depths[o] < c.depth && !dialect.Is(o, dialect.Views) {
			for _, buffer := range buffersOf(o) {
				keep(c.previousWriter(o, buffer), 1)
			}
		}
	}
	ops := slices.SortedFunc(maps.Keys(depths), func(a, b *op) int { return cmp.Compare(c.order[a], c.order[b]) })
	for i, o := range ops[1:] {
		if ops[i].Contains(o) {
			return nil
		}
	}
	return ops
}

func (p *program) previousWriter(o *op, buffer *value) *op {
	const farthest = 256
	ops := o.Parent.Ops
	at, _ := slices.BinarySearchFunc(ops, o, func(a, b *op) int { return cmp.Compare(p.order[a], p.order[b]) })
	for _, earlier := range slices.Backward(ops[max(0, at-farthest):at]) {
		if writesTo(earlier, buffer) {
			return earlier
		}
	}
	return nil
}

// cutting is a cut being built.
type cutting struct {
	cut
	main, inner *builder // inner is main unless the inputs are opaque
	mapped      map[*value]*value
	globals     []*op
	inputs      []*value // for the inner function
	arguments   []*value
	changed     bool // an input has been varied
}

func (c cut) body() *block {
	ops := c.slice()
	if ops == nil {
		return nil
	}
	n := &cutting{cut: c, main: c.builder(), mapped: map[*value]*value{}}
	n.inner = n.main
	if c.opaque {
		n.inner = c.builder()
	}
	for i, o := range ops {
		for _, v := range captured(o) {
			if n.mapped[v] == nil && !n.supply(v, ops[i:]) {
				return nil
			}
		}
		n.inner.add(o.Clone(n.mapped))
	}
	if c.bits {
		n.printBits()
	}
	if !n.printOutputs() {
		return nil
	}
	if c.opaque && len(n.inputs) == 0 || c.varied && !n.changed { // which would only repeat the plain cut
		return nil
	}
	return n.assemble()
}

// supply makes an input of the ops that follow from what was observed.
func (n *cutting) supply(v *value, ops []*op) bool {
	if isPlainBuffer(v) {
		return n.supplyBuffer(v, ops)
	}
	observed, ok := n.trace.last(site{value: v}, n.moment)
	if !ok || len(observed.data) == 0 { // of a value that was not defined
		return false
	}
	c := mlirtext.Constant{Type: v.Type, Data: observed.data}
	if scalar, _ := v.Type.Element().Scalar(); n.varied && !c.Splat() && bytes.HasSuffix(c.Data, c.Data[:len(c.Data)-scalar.Bytes()]) {
		other := scalar.FromInt(1)
		if bytes.HasPrefix(c.Data, other) {
			other = scalar.FromInt(0)
		}
		c.Data, n.changed = slices.Concat(other, c.Data[len(other):]), true
	}
	n.mapped[v] = n.main.constant(c)
	if n.opaque {
		n.inputs = append(n.inputs, n.mapped[v])
		n.mapped[v] = &value{Type: v.Type}
		n.arguments = append(n.arguments, n.mapped[v])
	}
	return true
}

func (n *cutting) supplyBuffer(buffer *value, ops []*op) bool {
	first := slices.IndexFunc(ops, func(o *op) bool { return !dialect.Is(o, dialect.Views) && slices.Contains(buffersOf(o), buffer) })
	if first < 0 {
		return false
	}
	statement := ops[first]
	for !dialect.Is(statement.ParentOp(), dialect.Function) {
		statement = statement.ParentOp()
	}
	before, ok := n.trace.last(site{buffer, statement, false}, n.moment)
	if !ok {
		return false
	}
	// A fresh buffer that is about to be filled stays one: it is an op less, and passes treat it differently.
	if after, ok := n.trace.last(site{buffer, statement, true}, len(n.trace.baseline)); ok && before.undefined && !after.undefined &&
		!slices.ContainsFunc(before.data, func(b byte) bool { return b != 0 }) {
		n.mapped[buffer] = n.inner.alloc(buffer.Type)
		return true
	}
	shape, _ := buffer.Type.Shaped()
	shape.Kind = "tensor"
	name := n.freshSymbol("g", len(n.globals))
	contents := mlirtext.Constant{Type: shape.Type(), Data: before.data}
	n.globals = append(n.globals, build.Global(name, buffer.Type, contents.String()))
	n.mapped[buffer] = n.inner.add(build.GetGlobal(name, buffer.Type))
	return true
}

// freshSymbol returns the index-th of the names base, base1, base2... that the program does not use.
func (p *program) freshSymbol(base string, index int) string {
	for i, name := 1, base; ; i, name = i+1, fmt.Sprint(base, i) {
		if p.symbols[name] == nil {
			index--
			if index < 0 {
				return name
			}
		}
	}
}

func (n *cutting) printOutputs() bool {
	if v := n.focus; v != nil {
		if isKind(v.Type, "memref") && n.vectorPrint {
			return n.inner.printElement(n.mapped[v], n.element)
		}
		if isKind(v.Type, "tensor") && memrefPrinters[v.Type.Element()] == "" && n.tosaConstant == "" {
			return n.inner.printElement(n.mapped[v], n.element) // which is all that can be printed of it
		}
		return n.inner.print(n.mapped[v])
	}
	printed := len(n.target.Regions) > 0 || dialect.Is(n.target, dialect.Effect) // these may print by themselves
	for _, v := range slices.Concat(n.target.Results, buffersOf(n.target)) {
		if v.Def == n.target && !isKind(v.Type, "memref") || writesTo(n.target, v) {
			printed = n.inner.print(n.mapped[v]) || printed
		}
	}
	return printed
}

func (n *cutting) printBits() {
	values := n.target.Results
	if n.focus != nil {
		values = []*value{n.focus}
	}
	for _, v := range values {
		if scalar, _ := v.Type.Element().Scalar(); !scalar.Float || scalar.Bits != 32 && scalar.Bits != 64 || isKind(v.Type, "vector") {
			continue
		}
		if float := n.inner.element(n.mapped[v], n.element); float != nil {
			integer := mlirtext.Type(strings.Replace(string(float.Type), "f", "i", 1))
			n.inner.print(n.inner.add(mlirtext.NewOp("arith.bitcast", []*value{float}, integer)))
		}
	}
}

func (n *cutting) assemble() *block {
	symbols := maps.Clone(n.symbols)
	for _, o := range slices.Concat(n.globals, n.inner.declarations) {
		if existing := symbols[o.Symbol()]; existing == nil {
			symbols[o.Symbol()] = o
		} else if existing.Attr("function_type") != o.Attr("function_type") {
			return nil
		}
	}
	if n.opaque {
		name := n.freshSymbol("f", 0)
		symbols[name] = build.Function(name, typesOf(n.arguments), nil)
		body := symbols[name].AddRegion()
		body.Args = n.arguments
		body.Append(append(n.inner.ops, build.Return())...)
		n.main.add(build.Call(name, n.inputs))
	}
	_, results, _ := mlirtext.Type(n.symbols[n.entry].Attr("function_type")).Function()
	var returned []*value
	for _, t := range results {
		returned = append(returned, n.main.number(t, 0))
		if slices.Contains(returned, nil) {
			return nil
		}
	}
	symbols[n.entry] = build.Function(n.entry, nil, results)
	symbols[n.entry].AddRegion().Append(append(n.main.ops, build.Return(returned...))...)
	return n.moduleOf(symbols, symbols[n.entry])
}

func typesOf(values []*value) []mlirtext.Type {
	types := make([]mlirtext.Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}
