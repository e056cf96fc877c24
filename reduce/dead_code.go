package reduce

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// deadCodeRemover removes what edits leave unused. What was unused before them stays,
// since dead code can be the very thing that a bug needs.
type deadCodeRemover struct {
	removable  func(*mlirtext.Op) bool
	spared     map[mlirtext.ID]bool // ops whose results had no use
	referenced map[string]bool      // symbols that had one
}

func newDeadCodeRemover(m *mlirtext.Module, removable func(*mlirtext.Op) bool) deadCodeRemover {
	r := deadCodeRemover{removable: removable, spared: map[mlirtext.ID]bool{}, referenced: map[string]bool{}}
	uses, references := countUses(m)
	for op := range m.Ops() {
		if len(op.Results) > 0 && unused(op, uses) {
			r.spared[op.ID] = true
		}
	}
	for name := range references {
		r.referenced[name] = true
	}
	return r
}

func countUses(m *mlirtext.Module) (uses map[*mlirtext.Value]int, references map[string]int) {
	uses, references = map[*mlirtext.Value]int{}, map[string]int{}
	for op := range m.Ops() {
		for _, v := range op.Operands {
			uses[v]++
		}
		for name := range op.References() {
			references[name]++
		}
	}
	return uses, references
}

func unused(op *mlirtext.Op, uses map[*mlirtext.Value]int) bool {
	return !slices.ContainsFunc(op.Results, func(v *mlirtext.Value) bool { return uses[v] > 0 })
}

func (r deadCodeRemover) remove(d *Draft) {
	uses, references := countUses(d.Module)
	symbols := map[string]*mlirtext.Op{}
	var work []*mlirtext.Op
	for op := range d.Ops() {
		if name := op.Symbol(); r.referenced[name] {
			symbols[name] = op
		}
		work = append(work, op)
	}
	for len(work) > 0 {
		op := work[len(work)-1]
		work = work[:len(work)-1]
		name := op.Symbol()
		deadSymbol := name != "" && symbols[name] == op && references[name] == 0
		deadOp := len(op.Results) > 0 && !r.spared[op.ID] && len(op.Successors) == 0
		if !deadSymbol && !deadOp || d.kept[op] || !unused(op, uses) {
			continue
		}
		if !d.present(op) || !deadSymbol && !r.removable(op) {
			continue
		}
		for inner := range op.Walk() {
			if !d.present(inner) {
				continue // its uses were given back when it was erased
			}
			for _, v := range inner.Operands {
				uses[v]--
				if uses[v] == 0 && v.Def != nil {
					work = append(work, v.Def)
				}
			}
			for name := range inner.References() {
				references[name]--
				if references[name] == 0 && symbols[name] != nil {
					work = append(work, symbols[name])
				}
			}
		}
		d.Erase(op)
	}
	d.Flush()
}
