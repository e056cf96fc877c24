package passes

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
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
				*sites = append(*sites, site{buffer, o, false})
				if writesTo(o, buffer) {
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
		v = dialect.Root(v)
		if isPlainBuffer(v) && !slices.Contains(buffers, v) {
			buffers = append(buffers, v)
		}
	}
	return buffers
}

func isPlainBuffer(v *value) bool {
	shape, _ := v.Type.Shaped()
	return shape.Kind == "memref" && isPlainShape(shape) && hasConstants(shape.Element)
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
		probes[name] = sanitize.Probe{
			Memref:       shape.Kind == "memref" || shape.Kind == "tensor",
			Rank:         len(shape.Dims),
			ElementBytes: scalar.Bytes(),
		}
		declaration := build.Declaration(name, v.Type)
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
		side[at] = append(side[at], build.Call(name, []*value{v}))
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

func (o *observer) observe(ctx context.Context, m *mlirtext.Module) (*program, []*trace, error) {
	p := o.program(m)
	if o.Observe == nil || !p.generic || !p.runs {
		return p, nil, nil
	}
	if o.observed == p {
		return p, o.traces, nil
	}
	sets, err := o.affordable(ctx, p, p.probeSets())
	if err != nil {
		return p, nil, err
	}
	traces, err := o.record(ctx, p, sets, false)
	if err == nil {
		o.observed, o.traces = p, traces
	}
	return p, traces, err
}

// record runs the program once for each set of sites.
func (o *observer) record(ctx context.Context, p *program, sets [][]site, digests bool) (traces []*trace, err error) {
	probes, sites := map[string]sanitize.Probe{}, map[string]site{}
	var programs []string
	for i, set := range sets {
		prefix := fmt.Sprintf("__probe%d_", i)
		programs = append(programs, p.instrument(set, prefix, probes))
		for j, s := range set {
			sites[fmt.Sprint(prefix, j)] = s
		}
	}
	if len(probes) == 0 {
		return nil, nil
	}
	for name, probe := range probes {
		probe.Digest = digests
		probes[name] = probe
	}
	var observations []sanitize.Observation
	// By the time that a program has become this small, cuts at all its statements are few enough to do without the variant.
	complete := false
	if o.observed != nil && len(p.ops) <= tinyProgram && !digests {
		const mostSteps = 1_000_000 // about as long as a process takes to start
		observations, complete = asWritten(ctx, programs, probes, eval.Options{Entry: p.entry, MaxSteps: mostSteps})
	}
	if !complete {
		observations, err = o.Observe(ctx, programs, probes)
	}
	for i, observation := range observations {
		traces = append(traces, newTrace(programs[i], observation, sites))
	}
	return traces, err
}

// ObserveAsWritten returns a [Config.Observe] that needs no command. It knows nothing of the variant.
func ObserveAsWritten(rules eval.Options) func(context.Context, []string, map[string]sanitize.Probe) ([]sanitize.Observation, error) {
	return func(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error) {
		observations, _ := asWritten(ctx, programs, probes, rules)
		return observations, ctx.Err()
	}
}

// asWritten observes programs without a process, as if they were the baseline. Complete says that it could follow them all to the end.
func asWritten(
	ctx context.Context, programs []string, probes map[string]sanitize.Probe, rules eval.Options,
) (_ []sanitize.Observation, complete bool) {
	observations, complete := make([]sanitize.Observation, len(programs)), true
	for i, text := range programs {
		m, err := mlirtext.Parse("", text)
		if err != nil {
			return nil, false
		}
		sightings, status := eval.Observe(ctx, m, rules, func(name string) bool {
			_, ok := probes[name]
			return ok
		})
		complete = complete && status == eval.Clean
		for _, seen := range sightings {
			observations[i].Baseline.Events = append(observations[i].Baseline.Events, sanitize.Event(seen))
		}
	}
	return observations, complete
}

// mostObservedBytes is how much of a program's values one run records.
const mostObservedBytes = 32 << 20

func (s site) bytes() int {
	shape, _ := s.value.Type.Shaped()
	scalar, _ := s.value.Type.Element().Scalar()
	return shape.Count() * scalar.Bytes()
}

// affordable returns the sets of sites as they are, unless their values are too large. Then a run that records only
// digests finds the first that differs, and the sites are those around it.
func (o *observer) affordable(ctx context.Context, p *program, sets [][]site) ([][]site, error) {
	all, total := sets[len(sets)-1], 0
	for _, s := range all {
		total += s.bytes()
	}
	if total <= mostObservedBytes {
		return sets, nil
	}
	traces, err := o.record(ctx, p, [][]site{all}, true)
	if len(traces) == 0 {
		return nil, err
	}
	t, first := traces[0], 0
	for first < min(len(t.baseline), len(t.variant))-1 && bytes.Equal(t.baseline[first].data, t.variant[first].data) {
		first++
	}
	var around []site
	// A cut needs the values before the place, and the first to differ may only be noise.
	for step, room := 0, mostObservedBytes; step < 2*len(t.baseline) && room > 0; step++ {
		at := first - step/2
		if step%2 == 1 {
			at = first + 1 + step/2
		}
		if at >= 0 && at < len(t.baseline) && !slices.Contains(around, t.baseline[at].site) {
			around, room = append(around, t.baseline[at].site), room-t.baseline[at].bytes()
		}
	}
	return [][]site{slices.DeleteFunc(all, func(s site) bool { return !slices.Contains(around, s) })}, err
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
