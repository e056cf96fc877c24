package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext/dialect"
)

// inlineRegions replaces an op by the ops of one of its regions, run once.
func inlineRegions(p *program, e *edits) {
	for o := range p.editable() {
		if o.Custom() || o.Symbol() != "" || dialect.Is(o, dialect.ImpliedBody|dialect.PerElement) || dialect.EndsBlock(o) {
			continue
		}
		for region := range o.Regions {
			if body := onlyBlock(o, region); body != nil && len(body.Ops) > 0 {
				e.restructure(o, fmt.Sprint(region), func(d *draft, o *op) bool { return p.inlineRegion(d, o, region) })
			}
		}
		if dialect.Is(o, dialect.TestsFirst) {
			e.restructure(o, "once", p.runAtMostOnce)
		}
		if dialect.Is(o, dialect.OptionalElse) {
			for kept := range o.Regions {
				e.restructure(o, fmt.Sprint("only ", kept), func(_ *draft, o *op) bool { return keepOneBranch(o, kept) })
			}
		}
	}
}

// keepOneBranch makes one of the two branches of an if without results its only one.
func keepOneBranch(o *op, kept int) bool {
	if len(o.Results) > 0 || len(o.Regions[1].Blocks) == 0 {
		return false
	}
	o.Regions[0], o.Regions[1] = o.Regions[kept], o.Regions[1-kept]
	detach(o.Regions[1].Blocks[0])
	o.Regions[1].Blocks = nil
	return true
}

func (p *program) inlineRegion(d *draft, o *op, region int) bool {
	body, b := onlyBlock(o, region), p.builder()
	if body == nil {
		return false
	}
	// Without knowledge, arguments and results are matched up by their types.
	args := match(body.Args, o.Operands, b)
	if region == 0 {
		if known, ok := dialect.EntryArgs(o, func(n int) *value { return b.number("index", int64(n)) }); ok {
			args = known
		}
	}
	ops, yielded := body.Ops, []*value(nil)
	if last := body.Last(); dialect.EndsBlock(last) {
		ops, yielded = ops[:len(ops)-1], last.Operands
	}
	results := match(o.Results, yielded[max(0, len(yielded)-len(o.Results)):], b)
	if len(args) != len(body.Args) || slices.Contains(args, nil) || slices.Contains(results, nil) {
		return false
	}
	for i, arg := range body.Args {
		d.Replace(arg, args[i])
	}
	for i, result := range o.Results {
		d.Replace(result, results[i])
	}
	d.InsertBefore(o, slices.Concat(b.ops, ops)...)
	body.Ops = nil
	d.Erase(o)
	d.Flush()
	foldAffineOperands(ops)
	return true
}

// runAtMostOnce turns a while loop into an if, for a bug that needs its body to be conditional.
func (p *program) runAtMostOnce(d *draft, loop *op) bool {
	test, body := onlyBlock(loop, 0), onlyBlock(loop, 1)
	condition, b := test.Last(), p.builder()
	for i, arg := range test.Args {
		d.Replace(arg, loop.Operands[i])
	}
	for i, passed := range condition.Operands[1:] {
		d.Replace(body.Args[i], passed)
		d.Replace(loop.Results[i], passed)
	}
	b.ops = slices.Clone(test.Ops[:len(test.Ops)-1])
	b.when(condition.Operands[0], body.Ops[:len(body.Ops)-1])
	test.Ops, body.Ops = nil, nil
	d.Erase(loop)
	return b.insert(d, loop)
}

// match returns for each wanted value an offered one of its type, or a zero, or nil.
func match(wanted, offered []*value, b *builder) []*value {
	offered = slices.Clone(offered)
	matched := make([]*value, len(wanted))
	for i, v := range wanted {
		if j := slices.IndexFunc(offered, func(other *value) bool { return other.Type == v.Type }); j >= 0 {
			matched[i] = offered[j]
			offered = slices.Delete(offered, j, j+1)
		} else {
			matched[i] = b.number(v.Type, 0)
		}
	}
	return matched
}
