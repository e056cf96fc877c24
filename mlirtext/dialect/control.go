package dialect

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// EndsBlock reports whether op stands where a terminator must and may be one, whatever its name.
func EndsBlock(op *mlirtext.Op) bool {
	parent := op.ParentOp()
	if parent == nil || op.Parent.Last() != op || len(op.Results) > 0 && len(op.Successors) == 0 {
		return false
	}
	return !Is(parent, Module) && parent.Name != "module"
}

var terminatorEndings = []string{"return", "yield", "output", "condition", "terminator", "end", "unreachable"}

// IsTerminator is [EndsBlock], except that it also goes by the name of an op in
// custom form, which often leaves the terminator out.
func IsTerminator(op *mlirtext.Op) bool {
	return EndsBlock(op) && (!op.Custom() || len(op.Successors) > 0 ||
		slices.ContainsFunc(terminatorEndings, func(ending string) bool { return strings.HasSuffix(op.Name, ending) }))
}

// SuccessorOperands returns the index of the first operand that a branch passes to a successor, if that is known.
func SuccessorOperands(branch *mlirtext.Op, successor int) (first int, ok bool) {
	passed := about(branch).successorOperands
	if passed == nil {
		return 0, false
	}
	return passed(branch, successor), true
}

// EntryArgs returns what the arguments of op's first region are when it is
// first entered, if that is known. It calls index for a number that no value holds.
func EntryArgs(op *mlirtext.Op, index func(n int) *mlirtext.Value) (args []*mlirtext.Value, ok bool) {
	entry := about(op).entry
	if entry == nil {
		return nil, false
	}
	return slices.Clone(entry(op, index)), true
}

func entryBlock(o *op, region int) *mlirtext.Block { return o.Regions[region].Blocks[0] }
