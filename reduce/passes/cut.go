package passes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
)

// cut is a new program made of one op and some of what leads to it. All else
// that they need is replaced by what the baseline held at one moment.
type cut struct {
	*program
	trace  *trace
	target *op
	moment int
	depth  int  // how many steps back from the target ops are kept
	opaque bool // pass the inputs as arguments, since constants may be folded
	varied bool // change one element of each splat input, which is cheaper and stops most folders too
	bits   bool // also print the bits of one float, of which the runner shows only six digits
	// focus, if set, is the one value to print, and element the one element of it that is a buffer's.
	focus   *value
	element int
}

func (o *observer) cuts(ctx context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
	p, traces, err := o.observe(ctx, m)
	if len(traces) == 0 {
		return nil, err
	}
	if o.Blind {
		return p.pooledCuts(traces), nil
	}
	var list []reduce.Edit
	for _, c := range p.allCuts(traces, cutsToReduce) {
		list = append(list, reduce.Edit{Key: c.key(), Body: c.body})
	}
	if !o.reported && o.Independent != nil {
		o.reported, err = true, o.reportIndependent(ctx, p, traces[len(traces)-1])
	}
	return list, err
}

func (c cut) key() string {
	return fmt.Sprint(c.target.ID, c.moment, c.depth, c.opaque, c.varied, c.focus != nil)
}

// pooledCuts is for when nothing shows where the sides diverge. One program then holds as many cuts
// as make up a part of the module, so that one check tries them all. A win is cut again.
func (p *program) pooledCuts(traces []*trace) (list []reduce.Edit) {
	room := len(p.ops) * 2 / 5
	for _, kind := range cutsToPool {
		for _, pool := range poolsOf(p.allCuts(traces, []cut{kind}), room) {
			list = append(list, reduce.Edit{
				Key:  fmt.Sprint(pool[0].key(), len(pool)),
				Body: func() *block { return p.bodyOf(pool) },
			})
		}
	}
	return list
}

// poolsOf splits the cuts that can be made into runs of at most so many ops. A larger cut is a pool of its own.
func poolsOf(cuts []cut, room int) (pools [][]cut) {
	const shared = 3 // the entry function, its return and a declaration
	size := 0        // of the last pool
	for _, c := range cuts {
		body := c.body()
		if body == nil {
			continue
		}
		ops := (&mlirtext.Module{Body: body}).CountOps() - shared
		if len(pools) == 0 || size+ops > room {
			pools = append(pools, nil)
			size = 0
		}
		last := len(pools) - 1
		pools[last] = append(pools[last], c)
		size += ops
	}
	return pools
}

// cutsToPool lists the kinds of cut that are worth a check each.
var cutsToPool = []cut{{depth: 1}, {depth: 0, opaque: true}, {depth: 2}, {depth: 3, opaque: true}}

// cutsToReduce lists the kinds of cut, those that most often keep a bug first.
var cutsToReduce = []cut{{depth: 1}, {depth: 0, opaque: true}, {depth: 0, varied: true}, {depth: 2}, {depth: 3, opaque: true}, {depth: 5}}

// allCuts lists cuts at the places where the sides were seen to diverge. A probe can
// hide a bug, so cuts of some kinds at every other statement follow.
func (p *program) allCuts(traces []*trace, kinds []cut) (cuts []cut) {
	for _, t := range traces {
		divergences := t.divergences()
		for _, at := range divergences[:min(len(divergences), 2)] {
			cuts = append(cuts, p.cutsAt(t, at)...)
		}
	}
	coarse, targets := traces[len(traces)-1], p.statements()
	for _, step := range kinds {
		for _, target := range targets {
			step.program = p
			step.trace = coarse
			step.target = target
			step.moment = len(coarse.baseline)
			cuts = append(cuts, step)
		}
	}
	return cuts
}

// cutsAt lists cuts at one place and at the ops around it, with more and more of what leads there.
func (p *program) cutsAt(t *trace, at divergence) (cuts []cut) {
	for _, depth := range []int{0, 1, 2, 3, 5, 8} {
		for target := at.op(); target != nil && acceptsCalls(target.Parent); target = target.ParentOp() {
			c := cut{program: p, trace: t, target: target, moment: at.moment, depth: depth}
			if target == at.op() && (at.after || at.value.Def != nil) {
				c.focus, c.element = at.value, at.element
			}
			varied, opaque := c, c
			varied.varied, opaque.opaque = true, true
			cuts = append(cuts, c, varied, opaque)
		}
	}
	return cuts
}

// reportIndependent tells of several divergences if each still shows when it is cut out. Probes can cause bugs too.
func (o *observer) reportIndependent(ctx context.Context, p *program, t *trace) error {
	var programs, names []string
	for _, at := range t.divergences() {
		if target := at.op(); target != nil && (at.after || at.value.Def != nil) {
			if body := (cut{program: p, trace: t, target: target, moment: at.moment, depth: 1}).body(); body != nil {
				programs = append(programs, (&mlirtext.Module{Body: body}).String())
				names = append(names, target.Name)
			}
		}
	}
	if len(programs) < 2 {
		return nil
	}
	observations, err := o.Observe(ctx, programs, nil)
	var confirmed []string
	for i, seen := range observations {
		if seen.Baseline.Status == sanitize.Clean && seen.Variant.Status != sanitize.Unknown &&
			seen.Baseline.Output != seen.Variant.Output {
			confirmed = append(confirmed, names[i])
		}
	}
	if len(confirmed) > 1 {
		o.Independent(confirmed)
	}
	return err
}

// statements returns the ops worth cutting at: one of each kind before a second of any, and the most involved first.
func (p *program) statements() []*op {
	var targets []*op
	turn, seen := map[*op]int{}, map[string]int{}
	for _, o := range p.ops {
		if dialect.Is(o.ParentOp(), dialect.Function) && p.worthCuttingAt(o) {
			targets = append(targets, o)
			turn[o] = seen[o.Name]
			seen[o.Name]++
		}
	}
	weight := func(o *op) int { return len(o.Operands) + len(o.Properties) + 4*len(o.Regions) }
	// Scalar arithmetic is plentiful and seldom at fault alone, so a loop counts for several turns of it.
	slices.SortStableFunc(targets, func(a, b *op) int { return cmp.Compare((turn[a]+1)*weight(b), (turn[b]+1)*weight(a)) })
	return targets
}

func (p *program) worthCuttingAt(o *op) bool {
	if dialect.ConstantAttr(o) != "" || dialect.Is(o, dialect.Allocates|dialect.Views) || dialect.EndsBlock(o) || p.isPrint(o) {
		return false
	}
	return len(o.Results) != 1 || hasConstants(o.Results[0].Type)
}

// slice returns the ops that the cut keeps, in text order, or nil if some input was not observed.
func (c cut) slice() []*op {
	depths := map[*op]int{c.target: 0}
	for queue := []*op{c.target}; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		keep := func(other *op, steps int) {
			if _, kept := depths[other]; !kept && other != nil {
				depths[other] = depths[o] + steps
				queue = append(queue, other)
			}
		}
		for _, v := range captured(o) {
			_, observed := c.trace.last(site{value: v}, c.moment)
			switch {
			case isPlainBuffer(v) && dialect.Root(v) == v:
			case !observed && v.Def == nil:
				return nil
			case !observed:
				keep(v.Def, 0)
			case depths[o] < c.depth:
				keep(v.Def, 1)
			}
		}
		if depths[o] < c.depth && !dialect.Is(o, dialect.Views) {
			for _, buffer := range buffersOf(o) {
				keep(c.previousWriter(o, buffer), 1)
			}
		}
	}
	ops := slices.SortedFunc(maps.Keys(depths), func(a, b *op) int { return cmp.Compare(c.order[a], c.order[b]) })
	for i, o := range ops[1:] {
		if ops[i].Contains(o) {
			return nil
		}
	}
	return ops
}

func (p *program) previousWriter(o *op, buffer *value) *op {
	const farthest = 256
	ops := o.Parent.Ops
	at, _ := slices.BinarySearchFunc(ops, o, func(a, b *op) int { return cmp.Compare(p.order[a], p.order[b]) })
	for _, earlier := range slices.Backward(ops[max(0, at-farthest):at]) {
		if writesTo(earlier, buffer) {
			return earlier
		}
	}
	return nil
}
