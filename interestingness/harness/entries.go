package harness

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// Entry is a function of a module in generic form.
type Entry struct {
	module   *mlirtext.Module
	function *mlirtext.Op
}

// Name returns the function's name, without the @.
func (e Entry) Name() string { return e.function.Symbol() }

// String returns a module of the function and all that it needs.
func (e Entry) String() string { return e.moduleOf(e.alone()).String() }

// External returns the functions that it needs, and that neither the program nor the runner's printing libraries define.
func (e Entry) External() (names []string) {
	for _, op := range e.alone() {
		if isExternal(op) {
			names = append(names, op.Symbol())
		}
	}
	return names
}

// Entries returns the functions of a name, or if that is empty those that no other calls, the public ones first.
func Entries(m *mlirtext.Module, name string) []Entry {
	var entries []Entry
	for _, scope := range scopes(m.Top()) {
		called := map[string]bool{}
		for _, caller := range scope.Ops {
			for symbol := range referencesIn(caller) {
				called[symbol] = called[symbol] || symbol != caller.Symbol() && caller.Name == "func.func"
			}
		}
		for _, op := range scope.Ops {
			isWanted := op.Symbol() == name || name == "" && !called[op.Symbol()]
			if op.Name == "func.func" && !dialect.IsDeclaration(op) && isWanted {
				entries = append(entries, Entry{m, op})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.visibility(), b.visibility()) })
	return entries
}

func (e Entry) visibility() string {
	return strings.TrimSuffix(mlirtext.Unquote(e.function.Attr("sym_visibility")), "public")
}

// scopes returns a block and the bodies of the modules in it.
func scopes(b *mlirtext.Block) []*mlirtext.Block {
	all := []*mlirtext.Block{b}
	for _, op := range b.Ops {
		if op.Name == "builtin.module" && len(op.Regions[0].Blocks) == 1 {
			all = append(all, scopes(op.Regions[0].Blocks[0])...)
		}
	}
	return all
}

// Needed reports whether a module in generic form has no @main that the runner can call.
func Needed(m *mlirtext.Module) bool {
	entry := m.Symbols()[entryName]
	if entry == nil || entry.Name != "func.func" {
		return entry == nil
	}
	inputs, results, _ := mlirtext.Type(entry.Attr("function_type")).Function()
	return len(inputs) > 0 || len(results) > 1 || len(results) == 1 && !slices.Contains([]mlirtext.Type{"i32", "i64", "f32"}, results[0])
}

func referencesIn(op *mlirtext.Op) map[string]bool {
	names := map[string]bool{}
	for inner := range op.Walk() {
		for name := range inner.References() {
			names[name] = true
		}
	}
	return names
}

// alone returns copies of the function, of the symbols that it needs, and of any transform schedule, in the order of the text.
func (e Entry) alone() []*mlirtext.Op {
	scope := e.function.Parent
	needed := map[*mlirtext.Op]bool{e.function: true}
	for work := []*mlirtext.Op{e.function}; len(work) > 0; work = work[1:] {
		names := referencesIn(work[0])
		for _, op := range scope.Ops {
			if !needed[op] && names[op.Symbol()] {
				needed[op] = true
				work = append(work, op)
			}
		}
	}
	var ops []*mlirtext.Op
	for _, block := range slices.Compact([]*mlirtext.Block{scope, e.module.Top()}) {
		for _, op := range block.Ops {
			if needed[op] || isSchedule(op) && !op.Contains(e.function) {
				ops = append(ops, op.Clone(map[*value]*value{}))
			}
		}
	}
	return ops
}

func isSchedule(op *mlirtext.Op) bool {
	return op.Dialect() == "transform" || op.HasAttr("transform.with_named_sequence")
}
