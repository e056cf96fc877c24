package passes

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sort"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
)

// observer runs a module with probes in it, and keeps what the reduction passes share about the module at hand.
type observer struct {
	Config
	current  *program
	observed *program
	traces   []*trace // the finest first
	reported bool
}

func (o *observer) program(m *mlirtext.Module) *program {
	if o.current == nil || o.current.Module != m {
		o.current = newProgram(m, o.Config)
	}
	return o.current
}

// site is a place where a value is recorded: where it is defined, or for a
// buffer, before or after a statement that uses it.
type site struct {
	value     *value
	statement *op // nil unless the value is a buffer
	after     bool
}

// op returns the op whose work the site shows, if there is one.
func (s site) op() *op {
	switch {
	case s.after:
		return s.statement
	case s.statement != nil:
		return nil
	case s.value.Def != nil:
		return s.value.Def
	}
	return s.value.Owner.Parent.Parent
}

// Each probe is a function of its own, and MLIR looks functions up in linear time.
const mostProbes = 1200

// probeSets returns the sites for one run or two. Probes in loops show the most,
// but stop the very transformations that many bugs are in, so one run goes without.
func (p *program) probeSets() [][]site {
	var inEntry, inFunctions, inLoops []site
	for _, o := range p.ops {
		if o.ParentOp() == nil || !acceptsCalls(o.Parent) {
			continue
		}
		sites := &inLoops
		if function := o.ParentOp(); function.Symbol() == p.entry {
			sites = &inEntry
		} else if dialect.Is(function, dialect.Function) {
			sites = &inFunctions
		}
		values := o.Results
		if o == o.Parent.Ops[0] {
			values = slices.Concat(o.Parent.Args, values)
		}
		for _, v := range values {
			if hasConstants(v.Type) && !isConstant(v) && !dialect.Is(v.Def, dialect.Uninitialised) {
				*sites = append(*sites, site{value: v})
			}
		}
		if sites != &inLoops && !dialect.Is(o, dialect.Views) && !dialect.EndsBlock(o) {
			for _, buffer := range buffersOf(o) {
				if *sites = append(*sites, site{buffer, o, false}); writesTo(o, buffer) {
					*sites = append(*sites, site{buffer, o, true})
				}
			}
		}
	}
	coarse := slices.Concat(inEntry, inFunctions)
	if len(coarse) > mostProbes {
		return [][]site{inEntry[:min(len(inEntry), mostProbes)]}
	}
	if len(inLoops) == 0 || len(p.ops) > 2*smallProgram {
		return [][]site{coarse}
	}
	return [][]site{slices.Concat(coarse, inLoops), coarse}
}

// buffersOf returns the buffers from outside an op that it uses and that a global could stand in for.
func buffersOf(o *op) []*value {
	var buffers []*value
	for _, v := range captured(o) {
		if v = dialect.Root(v); isPlainBuffer(v) && !slices.Contains(buffers, v) {
			buffers = append(buffers, v)
		}
	}
	return buffers
}

func isPlainBuffer(v *value) bool {
	shape, _ := v.Type.Shaped()
	return shape.Kind == "memref" && shape.Static() && shape.Extra == "" && shape.Count() > 0 && hasConstants(shape.Element)
}

func writesTo(o *op, buffer *value) bool {
	for inner := range o.Walk() {
		if slices.ContainsFunc(dialect.Writes(inner), func(v *value) bool { return dialect.Root(v) == buffer }) {
			return true
		}
	}
	return false
}

// instrument returns the program with a call to a probe at each site, and adds the probes to a table.
func (p *program) instrument(sites []site, prefix string, probes map[string]sanitize.Probe) string {
	m := p.Clone()
	values, ops := map[mlirtext.ID]*value{}, map[mlirtext.ID]*op{}
	for o := range m.Ops() {
		ops[o.ID] = o
		for v := range o.Values() {
			values[v.ID] = v
		}
	}
	before, after := map[*op][]*op{}, map[*op][]*op{}
	var declarations []*op
	for i, s := range sites {
		name, v := fmt.Sprint(prefix, i), values[s.value.ID]
		shape, _ := v.Type.Shaped()
		scalar, _ := v.Type.Element().Scalar()
		probes[name] = sanitize.Probe{Memref: shape.Kind == "memref" || shape.Kind == "tensor", Rank: len(shape.Dims), ElementBytes: scalar.Bytes()}
		declaration := newDeclaration(name, v.Type)
		if shape.Kind == "tensor" {
			declaration.SetAttr("arg_attrs", `[{bufferization.access = "read"}]`) // or it would be given a copy
		}
		declarations = append(declarations, declaration)
		at, side := anchorOf(v), before
		if s.statement != nil {
			at = ops[s.statement.ID]
		}
		if s.after || s.statement == nil && v.Def != nil {
			side = after
		}
		side[at] = append(side[at], newCall(name, v))
	}
	for _, o := range ops {
		for b := range o.Blocks() {
			old := b.Ops
			b.Ops = nil
			for _, inner := range old {
				b.Append(slices.Concat(before[inner], []*op{inner}, after[inner])...)
			}
		}
	}
	m.Top().Append(declarations...)
	return m.String()
}

// trace is what the probes of one run recorded.
type trace struct {
	baseline, variant []event
	moments           map[site][]int // the indices of each site's events in baseline
}

type event struct {
	site
	data      []byte
	undefined bool
}

func (o *observer) observe(ctx context.Context, m *mlirtext.Module) (*program, []*trace, error) {
	p := o.program(m)
	if o.Observe == nil || !p.generic || !p.runs {
		return p, nil, nil
	}
	if o.observed == p {
		return p, o.traces, nil
	}
	sets := p.probeSets()
	probes, sites := map[string]sanitize.Probe{}, map[string]site{}
	var programs []string
	for i, set := range sets {
		prefix := fmt.Sprintf("__probe%d_", i)
		programs = append(programs, p.instrument(set, prefix, probes))
		for j, s := range set {
			sites[fmt.Sprint(prefix, j)] = s
		}
	}
	var observations []interestingness.Observation
	if len(probes) > 0 {
		var err error
		if observations, err = o.Observe(ctx, programs, probes); err != nil {
			return p, nil, err
		}
	}
	o.observed, o.traces = p, nil
	for _, observation := range observations {
		o.traces = append(o.traces, newTrace(observation, sites))
	}
	return p, o.traces, nil
}

func newTrace(observation interestingness.Observation, sites map[string]site) *trace {
	events := func(r sanitize.Result) []event {
		list := make([]event, len(r.Events))
		for i, e := range r.Events {
			list[i] = event{sites[e.Probe], e.Data, e.Undefined}
		}
		return list
	}
	t := &trace{baseline: events(observation.Baseline), variant: events(observation.Variant), moments: map[site][]int{}}
	if observation.Variant.Status == sanitize.Unknown && len(t.variant) == 0 {
		t.variant = t.baseline // nothing is known of it, so nothing is seen to differ
	}
	for i, e := range t.baseline {
		t.moments[e.site] = append(t.moments[e.site], i)
	}
	return t
}

// last returns what the baseline last recorded at a site, up to a moment.
func (t *trace) last(s site, moment int) (event, bool) {
	moments := t.moments[s]
	n := sort.SearchInts(moments, moment+1)
	if n == 0 {
		return event{}, false
	}
	return t.baseline[moments[n-1]], true
}

// divergence is a place where the two sides differ although all that led there agreed.
type divergence struct {
	site
	moment  int
	element int // the first that differs
}

// divergences returns the first few. Probes are calls, which a right compiler keeps
// in order, so the two traces can be read side by side.
func (t *trace) divergences() []divergence {
	const most = 4
	var found []divergence
	tainted := map[*value]bool{}
	isTainted := func(v *value) bool { return tainted[dialect.Root(v)] }
	for i := 0; i < max(len(t.baseline), len(t.variant)) && len(found) < most; i++ {
		if i >= len(t.baseline) || i >= len(t.variant) || t.baseline[i].site != t.variant[i].site {
			// One side runs an op that the other does not, and after that nothing lines up.
			for _, events := range [][]event{t.variant, t.baseline} {
				if i < len(events) && len(tainted) == 0 {
					found = append(found, divergence{events[i].site, i, 0})
				}
			}
			break
		}
		a, b := t.baseline[i], t.variant[i]
		if bytes.Equal(a.data, b.data) && (a.undefined || !b.undefined) {
			continue
		}
		o := a.op()
		fresh := o != nil && !slices.ContainsFunc(captured(o), isTainted) && (a.value.Def != nil || a.after) && !dialect.Is(o, dialect.Call) &&
			!slices.ContainsFunc(found, func(other divergence) bool { return other.op() != nil && o.Contains(other.op()) })
		if fresh || len(tainted) == 0 {
			found = append(found, divergence{a.site, i, firstDifference(a, b)})
		}
		tainted[a.value] = true
	}
	return found
}

func firstDifference(a, b event) int {
	scalar, _ := a.value.Type.Element().Scalar()
	for i := range min(len(a.data), len(b.data)) {
		if a.data[i] != b.data[i] {
			return i / scalar.Bytes()
		}
	}
	return 0
}

// observedValues replaces values by what the baseline computed, which keeps the
// program's meaning if they are computed once.
func (o *observer) observedValues(ctx context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
	p, traces, err := o.observe(ctx, m)
	if len(traces) == 0 {
		return nil, err
	}
	var e edits
	t := traces[0]
	for _, original := range p.ops {
		for v := range original.Values() {
			moments := t.moments[site{value: v}]
			if len(moments) == 0 || len(p.users[v]) == 0 || t.baseline[moments[0]].undefined {
				continue
			}
			for _, moment := range slices.Compact([]int{moments[0], moments[len(moments)-1]}) {
				c := mlirtext.Constant{Type: v.Type, Data: t.baseline[moment].data}
				e.onValue(v, fmt.Sprint(moment), func(d *draft, v *value) bool {
					return p.replaceByNew(d, v, func(b *builder) *value { return b.constant(c) })
				})
			}
		}
	}
	return e, nil
}
