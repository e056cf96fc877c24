// Package dialect holds what is known about MLIR's ops: their effects, their
// constants, the values that they carry through regions, and how their shapes
// depend on each other. Each dialect has one table, in a file of its name.
//
// An op that is in no table has no traits and no constraints, and its
// dimensions of equal size shrink together. The same goes for an op in custom
// form, except where a trait or a function says otherwise. Later versions may know more.
//
// The functions take an op to be what its name says. They may panic on one that
// would not verify, such as a memref.store without operands.
package dialect

import (
	"cmp"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// Short names for the tables.
type (
	op    = mlirtext.Op
	value = mlirtext.Value
)

// facts is what is known about one kind of op.
type facts struct {
	traits Trait

	// constant names the attributes, one for each release's syntax, that hold the op's value.
	constant []string
	// numbers lists other attributes whose number may be made simpler, and
	// ranges those pairs of which the first may not exceed the second.
	numbers []NumberAttr
	ranges  [][2]string
	// optional names properties that may be left out.
	optional []string
	// parameters is the first operand that must stay the constant it is, or 0 if there is none.
	parameters int
	// nonzero lists the operands that may not be zero.
	nonzero []int

	// bounds returns the range of one of a loop's arguments, if it is an induction variable with constant bounds.
	bounds func(loop *op, arg int) (lower, upper, step int, ok bool)
	// shorten changes the op if it looks like the bound of a loop over a dimension that has shrunk.
	shorten func(o *op, from, to int)

	// writes returns the buffers that the op itself may change.
	writes func(*op) []*value
	// buffer is the operand of a load or store that holds the memref. The indices follow it.
	buffer int

	// affineForm names the op that does the same at indices given by a map.
	affineForm string
	// statics names, by segment, the lists whose dynamic entries are that segment's operands, where no type depends on which are.
	statics map[int]string

	// entry returns what the arguments of the first region are when it is first entered.
	entry func(o *op, index func(int) *value) []*value
	// carried describes the values that the op passes through its regions.
	carried func(*op) []Slot
	// successorOperands returns the first of the operands that a branch passes to a successor.
	successorOperands func(branch *op, successor int) int

	// tie joins the dimensions that must have one size. By default those that have are joined.
	tie func(*Shapes, *op)
	// derive works out the sizes of results and updates attributes once operands have shrunk.
	derive func(*Shapes, *op) bool
	// crop changes an op that lists the elements of its result, once that has shrunk from some sizes to a window.
	crop func(o *op, from, starts, to []int)
	// fits checks the sizes once all have been worked out.
	fits func(*Shapes, *op) bool
	// dropDim says what it takes to do without a dimension of size 1, or returns nil. By default the op's traits do.
	dropDim func(*op, Dim) *dimDrop
	// windows names attributes that derive reads, with the plainest value of their entries.
	windows map[string]int
}

var (
	byName    = map[string]*facts{}
	byDialect = map[string]*facts{}
	unknown   = &facts{}
)

// In a table, a key lists the ops that share an entry, and "dialect.*" stands for a dialect's other ops.
var tables = []map[string]facts{
	affineOps, arithOps, builtinOps, cfOps, firOps, funcOps, linalgOps, llvmOps, memrefOps, onnxOps, scfOps, stablehloOps,
	tensorOps, torchOps, tosaOps, vectorOps,
}

// The tables refer to functions that look ops up, so the indexes can only be filled here.
func init() {
	for _, table := range tables {
		for names, known := range table {
			for name := range strings.FieldsSeq(names) {
				if dialect, ok := strings.CutSuffix(name, ".*"); ok {
					byDialect[dialect] = &known
				} else {
					byName[name] = &known
				}
			}
		}
	}
}

// named returns what is known about the ops of o's name.
func named(o *op) *facts {
	if known := byName[o.Name]; known != nil {
		return known
	}
	return cmp.Or(byDialect[o.Dialect()], unknown)
}

// about returns what is known about o. Custom form hides the operands and attributes that the facts speak of.
func about(o *op) *facts {
	if o.Custom() {
		return unknown
	}
	return named(o)
}
