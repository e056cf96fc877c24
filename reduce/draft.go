package reduce

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// Draft is a copy of the best module that edits change. Erase, Replace and
// InsertBefore take constant time, since they only take effect at [Draft.Flush].
type Draft struct {
	*mlirtext.Module

	ops                 map[mlirtext.ID]*mlirtext.Op
	values              map[mlirtext.ID]*mlirtext.Value
	erased, moved, kept map[*mlirtext.Op]bool
	replaced            map[*mlirtext.Value]*mlirtext.Value
	inserted            map[*mlirtext.Op][]*mlirtext.Op
	broken              bool
}

func newDraft(m *mlirtext.Module) *Draft {
	d := &Draft{
		Module: m,
		ops:    map[mlirtext.ID]*mlirtext.Op{}, values: map[mlirtext.ID]*mlirtext.Value{},
		erased: map[*mlirtext.Op]bool{}, moved: map[*mlirtext.Op]bool{}, kept: map[*mlirtext.Op]bool{},
		replaced: map[*mlirtext.Value]*mlirtext.Value{},
		inserted: map[*mlirtext.Op][]*mlirtext.Op{},
	}
	for op := range m.Ops() {
		d.ops[op.ID] = op
		for v := range op.Values() {
			d.values[v.ID] = v
		}
	}
	return d
}

// Apply returns a copy of m with one edit carried out and nothing else removed, or nil if the edit fails.
func Apply(m *mlirtext.Module, edit func(*Draft) bool) *mlirtext.Module {
	if d := editedDraft(m, Edit{Apply: edit}); d != nil {
		return d.Module
	}
	return nil
}

// editedDraft carries out edits on a copy of m. It returns nil if none of them applies, or if they break it.
func editedDraft(m *mlirtext.Module, edits ...Edit) *Draft {
	d, applied := newDraft(m.Clone()), false
	for _, edit := range edits {
		applied = edit.Apply(d) || applied
	}
	d.Flush()
	if !applied || d.broken {
		return nil
	}
	return d
}

// Op returns the draft's copy of an op of the module that the edit was listed for, or nil if it is gone.
func (d *Draft) Op(original *mlirtext.Op) *mlirtext.Op {
	if op := d.ops[original.ID]; op != nil && d.present(op) {
		return op
	}
	return nil
}

// Value is [Draft.Op] for values. A value that has been replaced is gone.
func (d *Draft) Value(original *mlirtext.Value) *mlirtext.Value {
	v := d.values[original.ID]
	if v == nil || d.replaced[v] != nil || v.Def != nil && !d.present(v.Def) {
		return nil
	}
	if block := v.Owner; block != nil && (block.Parent == nil || !d.present(block.Parent.Parent) || !slices.Contains(block.Args, v)) {
		return nil
	}
	return v
}

func (d *Draft) present(op *mlirtext.Op) bool {
	for ; op != nil; op = op.ParentOp() {
		if op.Parent == nil || d.erased[op] {
			return false
		}
	}
	return true
}

// Erase removes an op, and with it those that use its results or its symbol.
func (d *Draft) Erase(op *mlirtext.Op) { d.erased[op] = true }

// Replace makes all uses of old use another value. It returns false if that one is to be replaced by old.
func (d *Draft) Replace(old, with *mlirtext.Value) bool {
	with = d.resolve(with)
	if with == old {
		return false
	}
	d.replaced[old] = with
	return true
}

func (d *Draft) resolve(v *mlirtext.Value) *mlirtext.Value {
	last := v
	for d.replaced[last] != nil {
		last = d.replaced[last]
	}
	// Shorten the chain, so that a run of n replacements does not cost n squared.
	for v != last {
		v, d.replaced[v] = d.replaced[v], last
	}
	return last
}

// InsertBefore puts new ops, or ops taken out of their block, before another.
func (d *Draft) InsertBefore(anchor *mlirtext.Op, ops ...*mlirtext.Op) {
	for _, op := range ops {
		op.Parent = anchor.Parent
	}
	d.inserted[anchor] = append(d.inserted[anchor], ops...)
}

// MoveBefore takes an op out of its place and puts it before another. Only its first move counts.
func (d *Draft) MoveBefore(anchor, op *mlirtext.Op) {
	if anchor != op && !d.moved[op] && !d.moved[anchor] {
		d.moved[op] = true
		d.inserted[anchor] = append(d.inserted[anchor], op)
	}
}

// Keep stops an op from being removed when it loses its last use.
func (d *Draft) Keep(op *mlirtext.Op) { d.kept[op] = true }

// Abandon makes the draft no candidate. It is for an edit that finds out too late that it cannot be done.
func (d *Draft) Abandon() { d.broken = true }

// Flush carries out what has been asked for. Call it before reading or changing the tree's structure.
func (d *Draft) Flush() {
	for len(d.erased)+len(d.inserted)+len(d.replaced) > 0 {
		symbols := map[string]bool{}
		d.rebuild(d.Body, symbols)
		clear(d.erased)
		clear(d.inserted)
		clear(d.moved)
		for op := range d.Ops() {
			d.reconnect(op, symbols)
		}
		for v := range d.replaced {
			delete(d.values, v.ID)
		}
		clear(d.replaced)
	}
}

func (d *Draft) rebuild(block *mlirtext.Block, erasedSymbols map[string]bool) {
	kept := make([]*mlirtext.Op, 0, len(block.Ops))
	var place func(op *mlirtext.Op)
	place = func(op *mlirtext.Op) {
		for _, before := range d.inserted[op] {
			place(before)
		}
		if !d.erased[op] {
			op.Parent, kept = block, append(kept, op)
			return
		}
		if name := op.Symbol(); name != "" {
			erasedSymbols[name] = true
		}
		op.Parent = nil
	}
	for _, op := range block.Ops {
		if !d.moved[op] {
			place(op)
		}
	}
	block.Ops = kept
	for _, op := range kept {
		for inner := range op.Blocks() {
			d.rebuild(inner, erasedSymbols)
		}
	}
}

// reconnect applies replacements to an op's operands, and erases the op if something it needs is gone.
func (d *Draft) reconnect(op *mlirtext.Op, erasedSymbols map[string]bool) {
	dangling := false
	for i, v := range op.Operands {
		v = d.resolve(v)
		op.Operands[i] = v
		dangling = dangling || v.Def != nil && (v.Def.Parent == nil || d.erased[v.Def])
	}
	if len(erasedSymbols) > 0 {
		for name := range op.References() {
			dangling = dangling || erasedSymbols[name]
		}
	}
	if dangling {
		d.erased[op] = true
		d.broken = d.broken || dialect.EndsBlock(op) && d.present(op.ParentOp())
	}
}
