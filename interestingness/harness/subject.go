package harness

import (
	"regexp"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
)

// subject is a function with all that it needs.
type subject struct {
	entry      Entry
	name       string // which may not be the harness's
	ops        []*mlirtext.Op
	parameters []parameter
	results    []mlirtext.Type
	written    []int                   // the arguments that are buffers which it may write
	external   map[*mlirtext.Op]string // declarations among ops that get a stand-in, with the names that they had
}

// runnerFunction matches what the runner's libraries define, apart from the clock and random numbers.
var runnerFunction = regexp.MustCompile(`^(?:_mlir_ciface_)?(?:(?:printMemref|verifyMemRef)\w*|` +
	`print(?:[IUF]\d+|BF16|String|Open|Close|Comma|Newline))$`)

func isExternal(op *mlirtext.Op) bool {
	return op.Name == "func.func" && dialect.IsDeclaration(op) && !runnerFunction.MatchString(op.Symbol())
}

func newSubject(entry Entry) (*subject, error) {
	s := &subject{entry: entry, name: entry.Name(), ops: entry.alone(), external: map[*mlirtext.Op]string{}}
	inputs, results, _ := mlirtext.Type(entry.function.Attr("function_type")).Function()
	for _, t := range slices.Concat(inputs, results) {
		if _, ok := parameterOf(t); !ok {
			return nil, unfitf("there is no way to make or print a value of the type %s", t)
		}
	}
	for i, t := range inputs {
		p, _ := parameterOf(t)
		if p.shape.Kind == "memref" {
			var writes bool
			writes, p.freed = usesOf(entry.function, entry.function.Regions[0].Blocks[0].Args[i])
			if writes && !p.freed {
				s.written = append(s.written, i)
			}
		}
		s.parameters = append(s.parameters, p)
	}
	s.results = results
	for _, op := range s.ops {
		if !isExternal(op) {
			continue
		}
		_, returned, _ := mlirtext.Type(op.Attr("function_type")).Function()
		if i := slices.IndexFunc(returned, func(t mlirtext.Type) bool { _, ok := parameterOf(t); return !ok }); i >= 0 {
			return nil, unfitf("there is no way to make a value of the type %s, which the external function @%s returns",
				returned[i], op.Symbol())
		}
		// Under its own name, a stand-in for sinf or malloc would also get the calls that lowering makes.
		s.external[op] = op.Symbol()
		s.rename(op.Symbol(), op.Symbol()+"_stand_in")
	}
	s.rename(entryName, entryName+"_function")
	return s, nil
}

// usesOf reports whether a function may write a buffer, and whether it frees it.
func usesOf(function *mlirtext.Op, buffer *value) (writes, frees bool) {
	for op := range function.Walk() {
		if !slices.ContainsFunc(op.Operands, func(v *value) bool { return dialect.Root(v) == buffer }) {
			continue
		}
		frees = frees || dialect.Is(op, dialect.Frees)
		if written := dialect.Writes(op); len(written) > 0 {
			writes = writes || slices.ContainsFunc(written, func(v *value) bool { return dialect.Root(v) == buffer })
		} else if !dialect.Is(op, dialect.Loads|dialect.Views|dialect.Return) && op.Name != "memref.dim" {
			writes = true
		}
	}
	return writes, frees
}

// rename gives a symbol of the program's, if there is one of that name, a name that is free.
func (s *subject) rename(from, base string) {
	to := s.newWriter(Form{}).freshName(base)
	rename := func(name string) string {
		if name == from {
			return to
		}
		return name
	}
	for _, top := range s.ops {
		for op := range top.Walk() {
			if op.Symbol() == from || slices.Contains(slices.Collect(op.References()), from) {
				op.RenameSymbols(rename)
			}
		}
	}
	s.name = rename(s.name)
}

// standIn returns a definition of an external function, which prints its name and its arguments and returns ones.
// It also adds 1 to each element of a buffer, since a pass has to reckon with that.
func (w *writer) standIn(declaration *mlirtext.Op) *mlirtext.Op {
	inputs, results, _ := mlirtext.Type(declaration.Attr("function_type")).Function()
	function := build.Function(declaration.Symbol(), inputs, results)
	b := block{function.AddRegion(inputs...)}
	b.add("vector.print", nil).SetAttr("stringLiteral", mlirtext.Quote("call of "+mlirtext.SymbolRef(w.external[declaration])+"\n"))
	for _, v := range b.Args {
		if _, ok := parameterOf(v.Type); ok {
			w.print(b, v)
			w.increment(b, v)
		}
	}
	var returned []*value
	for _, t := range results {
		p, _ := parameterOf(t)
		p.freed = true // the caller may free it
		returned = append(returned, p.constant(w, b, argument{p.sizes(func(int) int { return usualSize }), p.repeat(p.scalar.FromInt(1))}))
	}
	b.add("func.return", returned)
	return function
}

// increment changes a ranked buffer of plain numbers, unless the program has one that is constant.
func (w *writer) increment(b block, buffer *value) {
	p, _ := parameterOf(buffer.Type)
	isPlain := p.shape.Kind == "memref" && !p.shape.Unranked && p.element == p.number && p.parts == 1
	if !isPlain || !p.signless() || slices.ContainsFunc(w.ops, func(op *mlirtext.Op) bool { return op.HasAttr("constant") }) {
		return
	}
	add := "arith.addi"
	if p.scalar.Float {
		add = "arith.addf"
	}
	sizes := make([]*value, len(p.shape.Dims))
	for dim := range sizes {
		sizes[dim] = b.value("memref.dim", "index", buffer, b.index(dim))
	}
	one := b.constant(mlirtext.Constant{Type: p.element, Data: p.scalar.FromInt(1)})
	b.nest(sizes, nil, func(b block, index []*value) {
		place := append([]*value{buffer}, index...)
		sum := b.value(add, p.element, b.value("memref.load", p.element, place...), one)
		b.add("memref.store", append([]*value{sum}, place...))
	})
}
