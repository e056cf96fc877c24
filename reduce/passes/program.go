package passes

import (
	"iter"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
)

// program is a module with the indexes that passes share while they list edits.
type program struct {
	*mlirtext.Module
	style
	entry   string
	runs    bool  // the program is run, from entry
	ops     []*op // in text order, less the outer module
	order   map[*op]int
	users   map[*value][]*op
	symbols map[string]*op
	// generic is false if any op is in custom form, where types may be unknown and new ops may not parse.
	generic bool
}

// smallProgram is the number of ops up to which edits are listed whose count grows faster than the program.
const smallProgram = 120

func newProgram(m *mlirtext.Module, config Config) *program {
	p := &program{Module: m, entry: config.Entry, order: map[*op]int{}, users: m.Users(), symbols: symbolsOf(m), generic: m.Generic()}
	p.runs = config.Entry != "" && p.symbols[config.Entry] != nil
	p.vectorPrint, p.lowersIndex = slices.Contains(config.Dialects, "vector"), slices.Contains(config.Dialects, "index")
	for _, top := range m.Top().Ops {
		for o := range top.Walk() {
			p.order[o], p.ops = len(p.ops), append(p.ops, o)
			p.learn(o)
		}
	}
	return p
}

func symbolsOf(m *mlirtext.Module) map[string]*op {
	symbols := map[string]*op{}
	for _, o := range m.Top().Ops {
		if name := o.Symbol(); name != "" {
			symbols[name] = o
		}
	}
	return symbols
}

// referenced returns the first symbol that an op refers to, or "".
func referenced(o *op) string {
	for name := range o.References() {
		return name
	}
	return ""
}

// editable yields the ops whose insides a pass may change: all but those in a region that its op's name implies.
func (p *program) editable() iter.Seq[*op] {
	return func(yield func(*op) bool) {
		for _, o := range p.ops {
			if !is(o.ParentOp(), keepsBody) && !yield(o) {
				return
			}
		}
	}
}

// usedValues yields the values that have a use and may be replaced, last first,
// since replacing a late value orphans the most.
func (p *program) usedValues() iter.Seq[*value] {
	return func(yield func(*value) bool) {
		for _, o := range slices.Backward(p.ops) {
			if is(o.ParentOp(), keepsBody) {
				continue
			}
			for v := range o.Values() {
				if len(p.users[v]) > 0 && (v.Def != nil || !is(o, keepsBody)) && !yield(v) {
					return
				}
			}
		}
	}
}

// isParameter reports whether a value must stay what it is, as a shape or a zero point must.
func (p *program) isParameter(v *value) bool {
	return slices.ContainsFunc(p.users[v], func(user *op) bool {
		first := about(user).parameters
		return first > 0 && first < len(user.Operands) && slices.Contains(user.Operands[first:], v)
	})
}

func (p *program) mustBeNonzero(v *value) bool {
	return slices.ContainsFunc(p.users[v], func(user *op) bool {
		return slices.ContainsFunc(about(user).nonzero, func(i int) bool { return i < len(user.Operands) && user.Operands[i] == v })
	})
}

// feedsAffineMap reports whether a value must be a valid affine dimension or symbol.
func (p *program) feedsAffineMap(v *value) bool {
	return v.Type == "index" && slices.ContainsFunc(p.users[v], func(user *op) bool {
		return user.Dialect() == "affine" && !reduce.Terminates(user) && (!is(user, stores) || slices.Contains(user.Operands[1:], v))
	})
}

// isPrint reports whether an op prints: by itself, or by calling one of the runner's functions.
func (p *program) isPrint(o *op) bool {
	if o.Name != "func.call" {
		return is(o, prints)
	}
	name := referenced(o)
	return strings.HasPrefix(name, "print") && isDeclaration(p.symbols[name])
}

func isDeclaration(function *op) bool {
	return function != nil && len(function.Regions) == 1 && len(function.Regions[0].Blocks) == 0
}

// functionOf returns the top-level op, or op of a module, that holds o.
func functionOf(o *op) *op {
	for parent := o.ParentOp(); parent != nil && parent.Name != "builtin.module"; parent = o.ParentOp() {
		o = parent
	}
	return o
}

// anchorOf returns the op before which something can be put that takes a value's place.
func anchorOf(v *value) *op {
	if v.Def != nil {
		return v.Def
	}
	if v.Owner != nil && len(v.Owner.Ops) > 0 {
		return v.Owner.Ops[0]
	}
	return nil
}

// acceptsCalls reports whether a call or a print may stand in a block.
func acceptsCalls(b *block) bool {
	for b != nil && b.Parent != nil {
		parent := b.Parent.Parent
		if parent.Name == "func.func" {
			return true
		}
		if !is(parent, sequential) {
			return false
		}
		b = parent.Parent
	}
	return false
}

// captured returns the values that an op or its regions use and that are defined outside it.
func captured(o *op) []*value {
	var values []*value
	seen := map[*value]bool{}
	for inner := range o.Walk() {
		for v := range inner.Values() {
			seen[v] = true
		}
	}
	for inner := range o.Walk() {
		for _, v := range inner.Operands {
			if !seen[v] {
				seen[v], values = true, append(values, v)
			}
		}
	}
	return values
}
