package harness

import (
	"fmt"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
)

// Together returns one program, in generic form, whose @main runs several harnesses in turn.
// Each keeps its own copies of the functions and globals that it needs.
func Together(harnesses []Harness, form Form) string {
	var all *mlirtext.Module
	main := build.Function("main", nil, nil)
	calls := main.AddRegion()
	declared := map[string]bool{}
	for i, h := range harnesses {
		m := h.module(h.sets, form).Clone()
		ops := m.Top().Ops
		own := func(name string) string { return fmt.Sprint(name, ".", i) }
		renameDefinitions(m, own)
		if all == nil {
			all = m
			all.Top().Ops = nil
		}
		for _, op := range ops {
			if !declared[op.Symbol()] {
				declared[op.Symbol()] = true
				all.Top().Append(op)
			}
		}
		calls.Append(build.Call(own("main"), nil))
	}
	calls.Append(build.Return())
	all.Top().Append(main)
	return all.String()
}

func renameDefinitions(m *mlirtext.Module, rename func(string) string) {
	symbols := m.Symbols()
	for op := range m.Ops() {
		op.RenameSymbols(func(name string) string {
			if definition := symbols[name]; definition != nil && !dialect.IsDeclaration(definition) {
				return rename(name)
			}
			return name
		})
	}
}
