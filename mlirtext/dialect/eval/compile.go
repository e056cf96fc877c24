package eval

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// function is a func.func whose values have been given slots in a frame.
type function struct {
	body     region
	slots    int
	promises []promise
}

type region []*block

type block struct {
	*mlirtext.Block
	args  []int
	nodes []*node
}

func (b *block) last() *node { return b.nodes[len(b.nodes)-1] }

type compiler struct {
	*machine
	slots  map[*mlirtext.Value]int
	blocks map[*mlirtext.Block]*block
}

func (m *machine) function(name string) *function {
	if m.functions[name] == nil {
		c := compiler{m, map[*mlirtext.Value]int{}, map[*mlirtext.Block]*block{}}
		body := c.region(m.symbols[name].Regions[0])
		m.functions[name] = &function{body, len(c.slots), promisesOf(m.symbols[name])}
	}
	return m.functions[name]
}

func (c compiler) slotsOf(values []*mlirtext.Value) []int {
	slots := make([]int, len(values))
	for i, v := range values {
		if _, known := c.slots[v]; !known {
			c.slots[v] = len(c.slots)
		}
		slots[i] = c.slots[v]
	}
	return slots
}

func (c compiler) region(r *mlirtext.Region) region {
	compiled := make(region, len(r.Blocks))
	for i, b := range r.Blocks {
		compiled[i] = &block{Block: b, args: c.slotsOf(b.Args)}
		c.blocks[b] = compiled[i]
	}
	for _, b := range compiled {
		for _, op := range b.Ops {
			b.nodes = append(b.nodes, c.node(op))
		}
	}
	return compiled
}

func (c compiler) node(op *mlirtext.Op) *node {
	n := &node{Op: op, m: c.machine, operands: c.slotsOf(op.Operands), results: c.slotsOf(op.Results), slots: c.slots, flags: flagsOf(op)}
	if c.Relaxed != "" {
		n.granted = (contract | reciprocal | approximate | flushesSubnormals) &^ n.flags
		n.flags |= n.granted
	}
	if len(op.Operands) > 0 {
		n.from = c.numberOf(op.Operands[0].Type)
	}
	n.to = n.from
	if len(op.Results) > 0 {
		n.to = c.numberOf(op.Results[0].Type)
	}
	for _, b := range op.Successors {
		n.successors = append(n.successors, c.blocks[b])
	}
	var lacking string
	n.rule, lacking = c.ruleFor(op)
	if lacking != "" {
		c.doubts.unruled[lacking] = true
		n.rule = withoutRule
		return n
	}
	if c.Speculation && mayBeHoisted(op) {
		n.rule = speculatively(n.rule)
	}
	for _, r := range op.Regions {
		n.regions = append(n.regions, c.region(r))
	}
	return n
}

func withoutRule(n *node) {
	if n.Op == n.Parent.Last() { // nothing is known of where it goes on
		n.cannotFollow(lacksRule)
	}
	n.skip(lacksRule)
}

// ruleFor returns the rule of an op, or else names what there is none for: the op, or the op on one of its types.
func (m *machine) ruleFor(op *mlirtext.Op) (_ rule, lacking string) {
	found := rules[op.Name]
	if mapsAttribute(op) != "" {
		found = structured
	}
	if found == nil || op.Custom() {
		return nil, op.Name
	}
	if passesOn(op) || strings.HasSuffix(op.Name, ".yield") {
		return found, ""
	}
	for _, v := range slices.Concat(op.Operands, op.Results) {
		switch t := m.numberOf(v.Type); {
		case t.isWide() && wideRules[op.Name] != nil:
			found = wideRules[op.Name]
		case t.name == "", t.boxes != nil && !takesBoxes(op, t):
			return nil, op.Name + " on " + string(v.Type)
		}
	}
	return found, ""
}

// readingBits lists the ops, in dialects that otherwise only move scalars, which look into them.
var readingBits = strings.Fields("tensor.bitcast memref.view linalg.softmax affine.parallel vector.bitcast vector.type_cast " +
	"vector.contract vector.outerproduct vector.print")

// takesBoxes reports whether the rule of an op holds for scalars that do not fit a cell.
func takesBoxes(op *mlirtext.Op, t number) bool {
	switch op.Dialect() {
	case "tensor", "memref", "bufferization", "linalg", "affine", "vector", "scf", "ub", "llvm":
		return !slices.Contains(readingBits, op.Name)
	case "complex":
		return t.isComplex() || op.Name == "complex.bitcast"
	case "arith":
		return slices.Contains(strings.Fields("arith.constant arith.select arith.sitofp arith.uitofp arith.fptosi arith.fptoui"), op.Name)
	}
	return false
}

// flags are the promises and permissions of an op.
type flags uint16

const (
	noSignedWrap flags = 1 << iota
	noUnsignedWrap
	exact
	nonNegative
	noNaNs
	noInfinities
	noSignedZeros
	reassociate
	reciprocal
	contract
	approximate
	// Some ops have these by their kind, and contract too.
	reduces
	flushesSubnormals

	fast = noNaNs | noInfinities | noSignedZeros | reassociate | reciprocal | contract | approximate
)

var flagNames = map[string]flags{
	"nsw": noSignedWrap, "nuw": noUnsignedWrap, "nnan": noNaNs, "ninf": noInfinities, "nsz": noSignedZeros,
	"reassoc": reassociate, "arcp": reciprocal, "contract": contract, "afn": approximate, "fast": fast,
}

func flagsOf(op *mlirtext.Op) (all flags) {
	for name := range strings.SplitSeq(keyword(op.Attr("overflowFlags")+op.Attr("fastmath")), ",") {
		all |= flagNames[strings.TrimSpace(name)]
	}
	if op.HasAttr("isExact") {
		all |= exact
	}
	if op.HasAttr("nonNeg") {
		all |= nonNegative
	}
	return all | impliedFlags(op)
}

func impliedFlags(op *mlirtext.Op) flags {
	switch {
	case op.Dialect() == "tosa":
		return contract | flushesSubnormals
	case op.Name == "vector.fma" || op.Name == "vector.outerproduct" || op.Name == "vector.contract":
		return contract
	case op.Dialect() == "stablehlo" || op.Dialect() == "chlo": // XLA fuses, and its CPUs flush
		return contract | flushesSubnormals
	case accumulates(op):
		return reduces | contract
	case op.Name == "arith.mulf" && op.ParentOp() != nil && op.ParentOp().Dialect() == "linalg":
		if slices.ContainsFunc(op.Parent.Ops, func(user *mlirtext.Op) bool {
			return accumulates(user) && slices.Contains(user.Operands, op.Results[0])
		}) {
			return contract
		}
	}
	return 0
}

// keyword returns the add of #vector.kind<add>, or the text of a string.
func keyword(attr string) string {
	return mlirtext.Unquote(strings.TrimSuffix(attr[strings.IndexByte(attr, '<')+1:], ">"))
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }
