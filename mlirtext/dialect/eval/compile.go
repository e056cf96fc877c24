package eval

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// function is a func.func whose values have been given slots in a frame.
type function struct {
	body  region
	slots int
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
		m.functions[name] = &function{body, len(c.slots)}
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
	n := &node{Op: op, m: c.machine, rule: ruleFor(op), operands: c.slotsOf(op.Operands), results: c.slotsOf(op.Results), flags: flagsOf(op)}
	if len(op.Operands) > 0 {
		n.from, _ = numberOf(op.Operands[0].Type)
	}
	if n.to = n.from; len(op.Results) > 0 {
		n.to, _ = numberOf(op.Results[0].Type)
	}
	for _, b := range op.Successors {
		n.successors = append(n.successors, c.blocks[b])
	}
	if name := withoutRule(op); name != "" {
		c.unruled[name], n.rule = true, skip
		return n
	}
	for _, r := range op.Regions {
		n.regions = append(n.regions, c.region(r))
	}
	return n
}

func ruleFor(op *mlirtext.Op) rule {
	if mapsAttribute(op) != "" {
		return structured
	}
	return rules[op.Name]
}

// withoutRule names an op that has no rule, or none for its types. It is empty for any other.
func withoutRule(op *mlirtext.Op) string {
	if ruleFor(op) == nil || op.Custom() {
		return op.Name
	}
	// These only pass values on.
	if dialect := op.Dialect(); dialect == "func" || dialect == "scf" || dialect == "cf" || strings.HasSuffix(op.Name, ".yield") {
		return ""
	}
	for _, v := range slices.Concat(op.Operands, op.Results) {
		if _, ok := numberOf(v.Type); !ok {
			return op.Name + " on " + string(v.Type)
		}
	}
	return ""
}

// computing lists the dialects whose ops change no memory but that of their operands.
var computing = strings.Fields("affine arith complex index linalg math quant shape tensor tosa ub vector")

// skip steps over an op without a rule if it can only compute values, so that faults after it are still found.
func skip(n *node) {
	n.m.doubtf(lacksRule)
	touchesMemory := func(v *mlirtext.Value) bool {
		return strings.HasPrefix(string(v.Type), "memref") || strings.HasPrefix(string(v.Type), "!")
	}
	if !slices.Contains(computing, n.Dialect()) || len(n.Results) == 0 || len(n.Regions) > 0 || slices.ContainsFunc(slices.Concat(n.Operands, n.Results), touchesMemory) {
		giveUp(lacksRule)
	}
	for i, v := range n.Results {
		result := value{cell: cell{mark: opaque}}
		if shape, shaped := v.Type.Shaped(); shaped && !shape.Static() {
			giveUp(lacksRule)
		} else if shaped {
			result = n.filled(shape.Dims, result.cell).value()
		}
		n.m.frame[n.results[i]] = result
	}
}

// flags are the promises and permissions of an op.
type flags uint16

const (
	noSignedWrap flags = 1 << iota
	noUnsignedWrap
	exact
	nonNegative
	aligned
	noNaNs
	noInfinities
	noSignedZeros
	reassociate
	reciprocal
	contract
	approximate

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
	if op.HasAttr("alignment") && op.Dialect() == "memref" {
		all |= aligned
	}
	return all
}

// keyword returns the add of #vector.kind<add>, or the text of a string.
func keyword(attr string) string {
	return mlirtext.Unquote(strings.TrimSuffix(attr[strings.IndexByte(attr, '<')+1:], ">"))
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }
