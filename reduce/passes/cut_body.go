package passes

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
)

// assembly is a new program whose entry function does the work of some cuts, one after another.
type assembly struct {
	main               *builder
	globals, functions []*op
	declarations       []*op // that the functions need
}

// cutting is a cut being added to an assembly.
type cutting struct {
	cut
	*assembly
	inner     *builder // main, unless the inputs are opaque
	mapped    map[*value]*value
	inputs    []*value // for the inner function
	arguments []*value
	changed   bool // an input has been varied
}

func (c cut) body() *block { return c.bodyOf([]cut{c}) }

// bodyOf returns the top-level ops of a program with some cuts, or nil if one of them cannot be made.
func (p *program) bodyOf(cuts []cut) *block {
	a := &assembly{main: p.builder()}
	for _, c := range cuts {
		if !a.add(c) {
			return nil
		}
	}
	return p.assemble(a)
}

func (a *assembly) add(c cut) bool {
	ops := c.slice()
	if ops == nil {
		return false
	}
	n := &cutting{cut: c, assembly: a, inner: a.main, mapped: map[*value]*value{}}
	if c.opaque {
		n.inner = c.builder()
	}
	for i, o := range ops {
		for _, v := range captured(o) {
			if n.mapped[v] == nil && !n.supply(v, ops[i:]) {
				return false
			}
		}
		n.inner.add(o.Clone(n.mapped))
	}
	if c.bits {
		n.printBits()
	}
	if !n.printOutputs() {
		return false
	}
	if c.opaque && len(n.inputs) == 0 || c.varied && !n.changed { // which would only repeat the plain cut
		return false
	}
	if c.opaque {
		n.callInner()
	}
	return true
}

// callInner puts the inner ops in a function of their own, and has the entry function call that.
func (n *cutting) callInner() {
	name := n.freshSymbol("f", len(n.functions))
	function := build.Function(name, typesOf(n.arguments), nil)
	body := function.AddRegion()
	body.Args = n.arguments
	body.Append(append(n.inner.ops, build.Return())...)
	n.functions = append(n.functions, function)
	n.declarations = append(n.declarations, n.inner.declarations...)
	n.main.add(build.Call(name, n.inputs))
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
	scalar, _ := v.Type.Element().Scalar()
	if n.varied && repeatsOneElement(c, scalar) {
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

// repeatsOneElement reports whether a constant is written out in full, although all its elements are the same.
func repeatsOneElement(c mlirtext.Constant, element mlirtext.Scalar) bool {
	return !c.Splat() && bytes.HasSuffix(c.Data, c.Data[:len(c.Data)-element.Bytes()])
}

func (n *cutting) supplyBuffer(buffer *value, ops []*op) bool {
	accessesBuffer := func(o *op) bool { return !dialect.Is(o, dialect.Views) && slices.Contains(buffersOf(o), buffer) }
	first := slices.IndexFunc(ops, accessesBuffer)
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
	after, isWritten := n.trace.last(site{buffer, statement, true}, len(n.trace.baseline))
	isFresh := before.undefined && isAllZeros(before.data)
	if isFresh && isWritten && !after.undefined {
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
		scalar, _ := v.Type.Element().Scalar()
		isF32OrF64 := scalar.Float && (scalar.Bits == 32 || scalar.Bits == 64)
		if !isF32OrF64 || isKind(v.Type, "vector") {
			continue
		}
		if float := n.inner.element(n.mapped[v], n.element); float != nil {
			integer := mlirtext.Type(strings.Replace(string(float.Type), "f", "i", 1))
			n.inner.print(n.inner.add(mlirtext.NewOp("arith.bitcast", []*value{float}, integer)))
		}
	}
}

func (p *program) assemble(a *assembly) *block {
	symbols := maps.Clone(p.symbols)
	for _, o := range slices.Concat(a.globals, a.functions, a.declarations, a.main.declarations) {
		if existing := symbols[o.Symbol()]; existing == nil {
			symbols[o.Symbol()] = o
		} else if existing.Attr("function_type") != o.Attr("function_type") {
			return nil
		}
	}
	_, results, _ := mlirtext.Type(p.symbols[p.entry].Attr("function_type")).Function()
	var returned []*value
	for _, t := range results {
		returned = append(returned, a.main.number(t, 0))
		if slices.Contains(returned, nil) {
			return nil
		}
	}
	symbols[p.entry] = build.Function(p.entry, nil, results)
	symbols[p.entry].AddRegion().Append(append(a.main.ops, build.Return(returned...))...)
	return p.moduleOf(symbols, symbols[p.entry])
}

func typesOf(values []*value) []mlirtext.Type {
	types := make([]mlirtext.Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}
