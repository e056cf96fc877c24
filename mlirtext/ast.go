// Package mlirtext reads and writes MLIR's textual form as a tree of ops.
//
// Generic form is parsed exactly, for any dialect. Custom form is parsed at op
// level: an op's results, operands, successors and regions are known, and the
// rest of it is text. What was parsed and not changed prints as it was written.
//
// Types and attributes are kept as text. [Type.Shaped], [ParseConstant] and their
// relatives read the ones that a reducer has to rebuild.
package mlirtext

import (
	"iter"
	"slices"
	"strings"
)

// Module is one file.
type Module struct {
	// Body holds the top-level ops. In the output of mlir-opt that is a single
	// builtin.module; [Module.Top] looks inside it.
	Body        *Block
	Definitions []Definition

	trailer string // white space and comments at the end of the file
	lastID  ID
}

// Definition is an attribute alias, a type alias or a {-# #-} section.
type Definition struct {
	Name  string // "#map" or "!type"; empty for a section
	Value string

	lead, equals string
	offset       int
}

// ID names an op or a value. It survives [Module.Clone], so it finds the same
// thing in every copy. It is zero on new ops until [Module.AssignIDs].
type ID int32

// Position is a place in a file, counted from 1. Columns count bytes, as MLIR's do.
type Position struct{ Line, Column int }

// Op is an operation. On an op in custom form, only Operands, Successors and
// the contents of Regions may be changed, and each keeps its length.
type Op struct {
	ID         ID
	Name       string // as written: custom form may leave out the dialect
	Results    []*Value
	Operands   []*Value
	Successors []*Block
	Regions    []*Region
	Properties Dict   // <{...}>
	Attributes Dict   // {...}
	Location   string // "loc(...)" or empty
	Parent     *Block
	Pos        Position // where the name starts; zero on a new op

	custom bool
	source spelling
}

// spelling is how an op was written.
type spelling struct {
	lead   string // white space and comments before the op
	text   string
	holes  []hole
	offset int
	// digest is the hash of a generic op as first parsed. While it still
	// matches, the op has not been changed and text can be printed.
	digest uint64
}

// hole is a part of an op's text that is printed from the tree.
type hole struct {
	start, end int
	kind       holeKind
	value      *Value // the operand that was written there
}

type holeKind uint8

const (
	operandHole holeKind = iota
	successorHole
	regionHole
)

// Value is the result of an op or the argument of a block.
type Value struct {
	ID    ID
	Name  string // with the %; the printer names a value that has none
	Type  Type   // empty when only custom form mentions the value
	Def   *Op    // set on a result
	Owner *Block // set on an argument

	group, index int32 // size of and place in a group such as %x:2
	location     string
}

// Region is a list of blocks.
type Region struct {
	Blocks []*Block
	Parent *Op

	// bound holds the arguments that a custom op names before the region, as
	// in "scf.for %i = ...".
	bound   []*Value
	closing string // white space and comments before the brace
	parsed  bool
}

// Block is a list of ops with arguments.
type Block struct {
	Label  string // with the ^; the printer names a block that needs it
	Args   []*Value
	Ops    []*Op
	Parent *Region

	lead, header string
	digest       uint64
}

// NewOp returns an op in generic form that is in no block yet.
func NewOp(name string, operands []*Value, results ...Type) *Op {
	op := &Op{Name: name, Operands: operands}
	for _, t := range results {
		op.Results = append(op.Results, &Value{Type: t, Def: op})
	}
	return op
}

// Custom reports whether the op is in custom form.
func (op *Op) Custom() bool { return op.custom }

// Dialect returns the part of the op's name before the first dot.
func (op *Op) Dialect() string {
	dialect, _, _ := strings.Cut(op.Name, ".")
	return dialect
}

// ParentOp returns the op whose region holds op, or nil.
func (op *Op) ParentOp() *Op {
	if op.Parent == nil || op.Parent.Parent == nil {
		return nil
	}
	return op.Parent.Parent.Parent
}

// Contains reports whether inner is op or is nested in it.
func (op *Op) Contains(inner *Op) bool {
	for ; inner != nil; inner = inner.ParentOp() {
		if inner == op {
			return true
		}
	}
	return false
}

// AddRegion appends a region of one block with arguments of the given types.
func (op *Op) AddRegion(args ...Type) *Block {
	region := &Region{Parent: op}
	block := &Block{Parent: region}
	for _, t := range args {
		block.Args = append(block.Args, &Value{Type: t, Owner: block})
	}
	region.Blocks = []*Block{block}
	op.Regions = append(op.Regions, region)
	return block
}

// Insert puts ops at index i of the block.
func (b *Block) Insert(i int, ops ...*Op) {
	for _, op := range ops {
		op.Parent = b
	}
	b.Ops = slices.Insert(b.Ops, i, ops...)
}

// Append puts ops at the end of the block.
func (b *Block) Append(ops ...*Op) { b.Insert(len(b.Ops), ops...) }

// Last returns the block's last op, or nil.
func (b *Block) Last() *Op {
	if len(b.Ops) == 0 {
		return nil
	}
	return b.Ops[len(b.Ops)-1]
}

// Block returns the block in which the value is defined, or nil if that is not known.
func (v *Value) Block() *Block {
	if v.Def != nil {
		return v.Def.Parent
	}
	return v.Owner
}

// Top returns the block that holds the file's functions and globals: the body
// of its only builtin.module, or else the file's own.
func (m *Module) Top() *Block {
	if len(m.Body.Ops) == 1 {
		op := m.Body.Ops[0]
		if (op.Name == "builtin.module" || op.Name == "module") && len(op.Regions) == 1 && len(op.Regions[0].Blocks) == 1 {
			return op.Regions[0].Blocks[0]
		}
	}
	return m.Body
}

// Ops yields every op, each before those nested in it.
func (m *Module) Ops() iter.Seq[*Op] {
	return func(yield func(*Op) bool) { m.Body.walk(yield) }
}

// Walk yields op and then every op nested in it.
func (op *Op) Walk() iter.Seq[*Op] {
	return func(yield func(*Op) bool) { op.walk(yield) }
}

// Blocks yields the blocks of the op's own regions.
func (op *Op) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for _, region := range op.Regions {
			for _, block := range region.Blocks {
				if !yield(block) {
					return
				}
			}
		}
	}
}

func (b *Block) walk(yield func(*Op) bool) bool {
	for _, op := range b.Ops {
		if !op.walk(yield) {
			return false
		}
	}
	return true
}

func (op *Op) walk(yield func(*Op) bool) bool {
	if !yield(op) {
		return false
	}
	for _, region := range op.Regions {
		for _, block := range region.Blocks {
			if !block.walk(yield) {
				return false
			}
		}
	}
	return true
}

// Values yields the values that op itself defines: its results and the
// arguments of its regions and blocks.
func (op *Op) Values() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		each := func(values []*Value) bool {
			return !slices.ContainsFunc(values, func(v *Value) bool { return !yield(v) })
		}
		if !each(op.Results) {
			return
		}
		for _, region := range op.Regions {
			if !each(region.bound) {
				return
			}
			for _, block := range region.Blocks {
				if !each(block.Args) {
					return
				}
			}
		}
	}
}

// Users maps each value that is used to the ops that use it, in text order and
// once for each use.
func (m *Module) Users() map[*Value][]*Op {
	users := map[*Value][]*Op{}
	for op := range m.Ops() {
		for _, v := range op.Operands {
			users[v] = append(users[v], op)
		}
	}
	return users
}

// Scope yields the values that are sure to dominate op, nearest first: earlier
// results and arguments in its block, in the entry block of its region, and
// likewise around each op that encloses it.
func (op *Op) Scope() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for at := op; at != nil && at.Parent != nil; at = at.ParentOp() {
			block := at.Parent
			if !block.valuesBefore(slices.Index(block.Ops, at), yield) {
				return
			}
			if block.Parent == nil {
				return
			}
			if entry := block.Parent.Blocks[0]; entry != block && !entry.valuesBefore(len(entry.Ops), yield) {
				return
			}
		}
	}
}

func (b *Block) valuesBefore(end int, yield func(*Value) bool) bool {
	stop := func(v *Value) bool { return !yield(v) }
	for i := end - 1; i >= 0; i-- {
		if slices.ContainsFunc(b.Ops[i].Results, stop) {
			return false
		}
	}
	return !slices.ContainsFunc(b.Args, stop)
}

// Generic reports whether no op is in custom form.
func (m *Module) Generic() bool {
	for op := range m.Ops() {
		if op.custom {
			return false
		}
	}
	return true
}

// CountOps counts the ops, nested ones and terminators too, less the outer module.
func (m *Module) CountOps() int {
	count := 0
	m.Top().walk(func(*Op) bool { count++; return true })
	return count
}

// AssignIDs numbers the ops and values that have no ID, and returns the highest ID in use.
func (m *Module) AssignIDs() ID {
	for op := range m.Ops() {
		if op.ID == 0 {
			m.lastID++
			op.ID = m.lastID
		}
		for v := range op.Values() {
			if v.ID == 0 {
				m.lastID++
				v.ID = m.lastID
			}
		}
	}
	return m.lastID
}
