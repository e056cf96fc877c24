package passes

import (
	"iter"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// program is a module with the indexes that reduction passes share while they list edits.
type program struct {
	*mlirtext.Module
	style
	entry      string
	runs       bool // the program is run, from entry
	batched    bool
	ops        []*op // in text order, less the outer module
	order      map[*op]int
	users      map[*value][]*op
	symbols    map[string]*op
	referenced map[string]bool // the symbols that are, once that has been asked
	// generic is false if any op is in custom form, where types may be unknown and new ops may not parse.
	generic bool
}

// smallProgram is the number of ops up to which edits are listed whose count grows faster than the program.
const smallProgram = 120

// tinyProgram is the number of ops up to which all edits fit in a batch or two.
const tinyProgram = 64

func newProgram(m *mlirtext.Module, config Config) *program {
	p := &program{
		Module:  m,
		entry:   config.Entry,
		batched: config.Batched,
		order:   map[*op]int{},
		users:   m.Users(),
		symbols: m.Symbols(),
		generic: m.Generic(),
	}
	p.runs = config.Entry != "" && p.symbols[config.Entry] != nil
	p.vectorPrint, p.lowersIndex = slices.Contains(config.Dialects, "vector"), slices.Contains(config.Dialects, "index")
	p.lowersAffine, p.takesLLVM = slices.Contains(config.Dialects, "affine"), slices.Contains(config.Dialects, "llvm")
	for _, top := range m.Top().Ops {
		for o := range top.Walk() {
			p.order[o], p.ops = len(p.ops), append(p.ops, o)
			p.learn(o)
		}
	}
	return p
}

// editable yields the ops whose insides a reduction pass may change: all but those in a region that its op's name implies.
func (p *program) editable() iter.Seq[*op] {
	return func(yield func(*op) bool) {
		for _, o := range p.ops {
			if !dialect.Is(o.ParentOp(), dialect.ImpliedBody) && !yield(o) {
				return
			}
		}
	}
}

// usedValues yields the values that have a use and may be replaced, last first,
// since replacing a late value leaves the most unused.
func (p *program) usedValues() iter.Seq[*value] {
	return func(yield func(*value) bool) {
		for _, o := range slices.Backward(p.ops) {
			if dialect.Is(o.ParentOp(), dialect.ImpliedBody) {
				continue
			}
			for v := range o.Values() {
				if len(p.users[v]) > 0 && (v.Def != nil || !dialect.Is(o, dialect.ImpliedBody)) && !yield(v) {
					return
				}
			}
		}
	}
}

// isParameter reports whether a value must stay what it is, as a shape or a zero point must.
func (p *program) isParameter(v *value) bool {
	return slices.ContainsFunc(p.users[v], func(user *op) bool { return dialect.NeedsConstant(user, v) })
}

func (p *program) mustBeNonzero(v *value) bool {
	return slices.ContainsFunc(p.users[v], func(user *op) bool { return dialect.NeedsNonzero(user, v) })
}

// feedsAffineMap reports whether a value must be a valid affine dimension or symbol.
func (p *program) feedsAffineMap(v *value) bool {
	return slices.ContainsFunc(p.users[v], func(user *op) bool { return dialect.NeedsAffineIndex(user, v) })
}

// isPrint reports whether an op prints: by itself, or by calling one of the runner's functions.
func (p *program) isPrint(o *op) bool {
	if !dialect.Is(o, dialect.Call) {
		return dialect.Is(o, dialect.Prints)
	}
	name := o.FirstReference()
	return strings.HasPrefix(name, "print") && dialect.IsDeclaration(p.symbols[name])
}

// functionOf returns the top-level op, or op of a module, that holds o.
func functionOf(o *op) *op {
	for parent := o.ParentOp(); parent != nil && !dialect.Is(parent, dialect.Module); parent = o.ParentOp() {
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
		if dialect.Is(parent, dialect.Function) {
			return true
		}
		if !dialect.Is(parent, dialect.Sequential) {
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
				seen[v] = true
				values = append(values, v)
			}
		}
	}
	return values
}

// onlyBlock returns the block of a region that has exactly one.
func onlyBlock(o *op, region int) *block {
	if region >= len(o.Regions) || len(o.Regions[region].Blocks) != 1 {
		return nil
	}
	return o.Regions[region].Blocks[0]
}

func isKind(t mlirtext.Type, kind string) bool { return strings.HasPrefix(string(t), kind+"<") }

func isConstant(v *value) bool { return dialect.ConstantAttr(v.Def) != "" }
