package passes

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
)

// knowledge is what the passes know about one kind of op. An op that is in no
// table has the zero value, and gets every edit that needs no knowledge.
type knowledge struct {
	traits

	// constant names the attributes, one for each release's syntax, that hold the op's value.
	constant []string
	// numbers names other attributes whose number may be made simpler, and
	// ranges those pairs of which the first may not exceed the second.
	numbers []string
	ranges  [][2]string
	// optional names properties that may be left out.
	optional []string
	// parameters is the first operand that must stay the constant it is, or 0 if there is none.
	parameters int
	// nonzero lists the operands that may not be zero.
	nonzero []int

	// operator is what the op is in an affine expression, as far as its range goes.
	operator string
	// bounds returns the range of one of a loop's arguments, if it is an induction variable with constant bounds.
	bounds func(loop *op, arg int) (lower, upper, step int, ok bool)

	// writes returns the buffers that the op itself may change.
	writes func(*op) []*value
	// buffer is the operand of a load or store that holds the memref. The indices follow it.
	buffer int

	// entry returns what the arguments of a region are when it is first entered; nil for one that is not known.
	entry func(o *op, b *builder) []*value
	// carried describes the values that the op passes through its regions.
	carried func(*op) []slot

	// tie joins the dimensions that must have one size. By default those that have are joined.
	tie func(*dimensions, *op)
	// derive works out the sizes of results and updates attributes once operands have shrunk.
	derive func(*dimensions, *op) bool
	// windows names attributes that derive reads, with the plainest value of their entries.
	windows map[string]int
}

type traits uint

const (
	effect     traits = 1 << iota // stays even if its results are unused
	prints                        // writes to stdout
	allocates                     // its result is a buffer of its own
	views                         // its result is, or looks into, its first operand
	loads                         // reads one element; see buffer
	stores                        // writes one element; see buffer
	affineMap                     // its attribute "map" turns its last operands into indices
	positional                    // dimension i means the same in its operands and results
	converts                      // changes the element type and nothing else
	widthFree                     // it computes the same numbers in any integer type that holds its operands
	sequential                    // its regions are ordinary code, in which calls and prints may stand
	parallel                      // its iterations may run in any order
	keepsBody                     // its region is implied by its name
)

var table = map[string]knowledge{}

// The dialects' tables refer to functions that look ops up, so they can only be joined here.
func init() {
	for _, dialect := range []map[string]knowledge{arithOps, affineOps, funcOps, linalgOps, memrefOps, scfOps, tensorOps, tosaOps, vectorOps} {
		for names, known := range dialect {
			// A key lists the ops that share an entry.
			for name := range strings.FieldsSeq(names) {
				table[name] = known
			}
		}
	}
}

// about returns what is known about an op. The key "dialect.*" stands for a dialect's other ops.
func about(o *op) knowledge {
	if o.Custom() {
		return knowledge{}
	}
	if known, ok := table[o.Name]; ok {
		return known
	}
	return table[o.Dialect()+".*"]
}

func is(o *op, t traits) bool { return o != nil && about(o).traits&t != 0 }

// Removable reports whether an op with no used result can go without a trace.
func Removable(o *op) bool {
	for inner := range o.Walk() {
		silent := len(inner.Results) > 0 || is(inner, sequential) || reduce.Terminates(inner)
		if !silent || is(inner, effect) {
			return false
		}
	}
	return true
}

// constantAttr returns the name of the attribute that holds a constant op's value, or "".
func constantAttr(o *op) string {
	if o == nil {
		return ""
	}
	names := about(o).constant
	if i := slices.IndexFunc(names, o.HasAttr); i >= 0 {
		return names[i]
	}
	return ""
}

func isConstant(v *value) bool { return constantAttr(v.Def) != "" }

// intsOf returns the integers of a constant value.
func intsOf(v *value) ([]int, bool) {
	if !isConstant(v) {
		return nil, false
	}
	c, err := mlirtext.ParseConstant(v.Def.Attr(constantAttr(v.Def)))
	scalar, ok := c.Type.Element().Scalar()
	if err != nil || !ok || scalar.Float {
		return nil, false
	}
	var ints []int
	for _, element := range c.Elements() {
		ints = append(ints, int(scalar.ToInt(element)))
	}
	if shape, ok := c.Type.Shaped(); ok && len(ints) == 1 && shape.Count() <= 64 {
		ints = slices.Repeat(ints, shape.Count())
	}
	return ints, true
}

func intsAttr(o *op, name string) []int {
	ints, _ := mlirtext.Ints(o.Attr(name))
	return ints
}

const segmentsAttr = "operandSegmentSizes"

// segment returns one group of the operands of an op that has operandSegmentSizes, and where it starts.
func segment(o *op, index int) (operands []*value, start int) {
	sizes := intsAttr(o, segmentsAttr)
	for _, size := range sizes[:index] {
		start += size
	}
	return o.Operands[start : start+sizes[index]], start
}

func removeOperand(o *op, index int) {
	o.Operands = slices.Delete(o.Operands, index, index+1)
	sizes := intsAttr(o, segmentsAttr)
	for i := range sizes {
		if index -= sizes[i]; index < 0 {
			sizes[i]--
			o.SetAttr(segmentsAttr, mlirtext.IntArray("i32", sizes))
			break
		}
	}
}

// onlyBlock returns the block of a region that has exactly one.
func onlyBlock(o *op, region int) *block {
	if region >= len(o.Regions) || len(o.Regions[region].Blocks) != 1 {
		return nil
	}
	return o.Regions[region].Blocks[0]
}

func isKind(t mlirtext.Type, kind string) bool { return strings.HasPrefix(string(t), kind+"<") }

// root returns the buffer that a memref looks into.
func root(v *value) *value {
	for is(v.Def, views) && isKind(v.Def.Operands[0].Type, "memref") {
		v = v.Def.Operands[0]
	}
	return v
}

func typesOf(values []*value) []mlirtext.Type {
	types := make([]mlirtext.Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}
