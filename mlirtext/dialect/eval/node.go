package eval

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// node is an op that is ready to run. Its methods read its operands and attributes, and set its results.
type node struct {
	*mlirtext.Op
	m                 *machine
	rule              rule
	operands, results []int                   // slots
	slots             map[*mlirtext.Value]int // of its function
	regions           []region
	successors        []*block
	from, to          number // the elements of the first operand and of the first result
	flags             flags
	granted           flags // those that it has only by [Options.Relaxed]

	// What has been read from the op's text.
	intAttrs map[string][]int
	mapAttrs map[string][]affineMap
	shapes   map[mlirtext.Type]mlirtext.Shaped
	constant *value

	yielded []value
	// lastOpen is the mark for the rule that it has last left a value open by.
	lastRule string
	lastOpen mark
}

func (n *node) has(f flags) bool { return n.flags&f != 0 }

// ruleOf returns the rule of a flag that the op has, unless it is the compiler that takes that liberty.
func (n *node) ruleOf(f flags, rule string) string {
	if n.granted&f != 0 {
		return n.m.Relaxed + " may fuse, approximate or flush the floats of %s"
	}
	return rule
}

func (n *node) arg(i int) value { return n.m.frame[n.operands[i]] }

func (n *node) appendArgs(values []value, from, to int) []value {
	for _, slot := range n.operands[from:to] {
		values = append(values, n.m.frame[slot])
	}
	return values
}

// argsFrom returns an operand and those after it.
func (n *node) argsFrom(i int) []value { return n.appendArgs(nil, i, len(n.operands)) }

func (n *node) set(results ...value) {
	for i, slot := range n.results {
		n.m.frame[slot] = results[i]
	}
}

func (n *node) setInt(x int) { n.set(n.to.intValue(x)) }

// typeOf returns the scalars of an operand.
func (n *node) typeOf(operand int) number {
	if t := n.Operands[operand].Type; t != "index" {
		return n.m.numberOf(t)
	}
	return n.m.index
}

// intArg returns a scalar operand that has to be defined for some use.
func (n *node) intArg(i int, as use) int {
	t := n.typeOf(i)
	if t.boxes != nil {
		n.cannotFollow("%s is not followed on %s", n.Name, t.name)
	}
	return int(t.signed(n.defined(n.arg(i).cell, as).bits))
}

func (n *node) intArgs(from, count int, as use) []int {
	ints := make([]int, count)
	for i := range ints {
		ints[i] = n.intArg(from+i, as)
	}
	return ints
}

// definedInts is intArg for the elements of a tensor.
func (n *node) definedInts(a *array, t number, as use) []int {
	ints := make([]int, len(a.cells))
	for i, c := range a.cells {
		ints[i] = int(t.natural(n.defined(c, as).bits))
	}
	return ints
}

// ints reads an attribute that holds integers: a number, a list, an array or a dense constant. It is nil if there is none.
func (n *node) ints(name string) []int {
	ints, known := n.intAttrs[name]
	if known {
		return ints
	}
	ints, ok := mlirtext.Ints(n.Attr(name))
	if !ok && n.Attr(name) != "" {
		v, t := n.constantOf(n.Attr(name))
		ints = t.ints(v.array)
	}
	if n.intAttrs == nil {
		n.intAttrs = map[string][]int{}
	}
	n.intAttrs[name] = ints
	return ints
}

func (n *node) int(name string) int { return n.ints(name)[0] }

// segment returns where a group of operands starts, and how many it has.
func (n *node) segment(group int) (start, count int) {
	sizes := n.ints("operandSegmentSizes")
	for _, size := range sizes[:group] {
		start += size
	}
	return start, sizes[group]
}

// mixed reads a list whose dynamic entries are operands from *next on, and moves that past them.
func (n *node) mixed(name string, next *int, as use) []int {
	ints := slices.Clone(n.ints(name))
	for i := range ints {
		if ints[i] == math.MinInt64 {
			ints[i] = n.intArg(*next, as)
			*next++
		}
	}
	return ints
}

func (n *node) shapeOf(v *mlirtext.Value) mlirtext.Shaped {
	shape, known := n.shapes[v.Type]
	if !known {
		shape, _ = shapeOf(v.Type)
		if n.shapes == nil {
			n.shapes = map[mlirtext.Type]mlirtext.Shaped{}
		}
		n.shapes[v.Type] = shape
	}
	return shape
}

// dims returns the sizes in the type of the result.
func (n *node) dims() []int { return n.shapeOf(n.Results[0]).Dims }

// dimsWith is dims, with the dynamic ones taken from the operands from one on.
func (n *node) dimsWith(next int) []int {
	dims := slices.Clone(n.dims())
	for i := range dims {
		if dims[i] == mlirtext.Dynamic {
			dims[i] = n.intArg(next, asSize)
			next++
		}
	}
	return dims
}

// blamed returns the op that the user wrote, which for the body of a named linalg op is that op.
func (n *node) blamed() *mlirtext.Op {
	parent := n.ParentOp()
	if parent.Dialect() == "linalg" && !slices.Contains([]string{"linalg.generic", "linalg.map", "linalg.reduce"}, parent.Name) {
		return parent
	}
	return n.Op
}

func (n *node) fault(kind Kind, format string, args ...any) *Fault {
	f := &Fault{Kind: kind, Op: n.blamed(), What: fmt.Sprintf(format, args...)}
	for _, arg := range args {
		switch arg := arg.(type) {
		case int:
			f.Numbers = append(f.Numbers, arg)
		case list:
			f.Numbers = append(f.Numbers, arg...)
		case mlirtext.Type:
			shape, _ := arg.Shaped()
			f.Numbers = append(f.Numbers, shape.Dims...)
		}
	}
	return f
}

// fail ends the run with a fault of this op.
func (n *node) fail(kind Kind, format string, args ...any) {
	panic(Result{Status: Faulty, Fault: n.fault(kind, format, args...)})
}

// failAfter is fail once the op has its result, which a repair can then put in its place.
func (n *node) failAfter(kind Kind, format string, args ...any) {
	if n.m.pending == nil {
		n.m.pending = n.fault(kind, format, args...)
	}
}

// wrapped returns the op's result as an attribute, or "".
func (n *node) wrapped() string {
	if len(n.results) != 1 || n.blamed() != n.Op {
		return ""
	}
	v, c := n.m.frame[n.results[0]], mlirtext.Constant{Type: n.Results[0].Type}
	if shape, shaped := c.Type.Shaped(); shaped && (!shape.Static() || strings.HasPrefix(string(c.Type), "memref")) {
		return ""
	}
	for _, element := range v.elements() {
		c.Data = append(c.Data, n.to.bytes(element)...)
	}
	return c.String()
}
