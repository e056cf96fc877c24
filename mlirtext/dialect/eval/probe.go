package eval

import (
	"context"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// Sighting is one call of a probe, which is an external function of one argument.
type Sighting struct {
	Probe string
	// Data holds the elements of the argument in row-major order, as a [mlirtext.Constant] does.
	// It is empty if the value could not be recorded.
	Data []byte
	// Undefined says that some element is poison, unspecified or unknown. Those are zero in Data.
	Undefined bool
}

// probes is what a run does at the calls of probes: it records them, or else replays those of another run.
type probes struct {
	accept    func(name string) bool
	sightings []Sighting
	replay    *replay // may be nil
}

// again returns the probes for another run of the same kind.
func (p *probes) again() *probes {
	if p == nil {
		return nil
	}
	return &probes{accept: p.accept, replay: p.replay.again()}
}

// Observe runs a module like [Run], and records the calls of the functions that isProbe accepts.
// Where the rules leave the path open, it takes the first.
func Observe(ctx context.Context, module *mlirtext.Module, opts Options, isProbe func(name string) bool) ([]Sighting, Status) {
	m := newMachine(ctx, module, opts)
	m.probes = &probes{accept: isProbe}
	result := m.runToEnd()
	return m.probes.sightings, result.Status
}

// calledBy reports whether an op is the call of a probe.
func (p *probes) calledBy(op *mlirtext.Op) bool {
	return p != nil && op.HasAttr("callee") && p.accept(symbolOf(op.Attr("callee")))
}

// passOver takes the calls of probes in an op that cannot be followed, or that op itself.
func (p *probes) passOver(calls []*mlirtext.Op) {
	if len(calls) == 0 || p.replay == nil {
		return
	}
	r := p.replay
	isNext := func(call *mlirtext.Op) bool { return symbolOf(call.Attr("callee")) == r.seen[r.next].Probe }
	for r.next < len(r.seen) && slices.ContainsFunc(calls, isNext) {
		r.next++
	}
}

func callProbe(n *node, probe string) {
	if isAggregate(n.Operands[0].Type) && n.arg(0).array == nil {
		n.cannotFollow("%s", n.m.noteOf(n.arg(0).mark).text)
	}
	cells := []cell{n.arg(0).cell}
	if a := n.arg(0).array; a != nil {
		cells = n.snapshot(a, n.from).cells
	}
	p := n.m.probes
	if p.replay != nil {
		p.replay.meet(n, probe, cells)
		return
	}
	seen := Sighting{Probe: probe}
	for _, c := range cells {
		if c.mark >= opaque {
			c, seen.Undefined = cell{}, true
		}
		seen.Data = append(seen.Data, n.from.bytes(c)...)
	}
	p.sightings = append(p.sightings, seen)
}
