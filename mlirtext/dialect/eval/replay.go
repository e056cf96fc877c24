package eval

import (
	"cmp"
	"context"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// A replay judges each op on the operands that it really got. At each probe the value that a compiled program
// held there is judged, and then takes the place of the run's own, so that no error carries over to the next op.

// Replayed is what the rules say of the values that a compiled program has computed.
type Replayed struct {
	Legality Legality
	// Rules are those by which the values differ from the run as written. If it is undecided, they are the ones in question.
	Rules []string
	// Sighting is the first that is no better than Legality, and Element is where in it.
	// It is -1 if all are, which leaves the output, or if the run as written does not get to the end.
	Sighting, Element int
}

// Replay holds the sightings and the output of a compiled program against the module, which has the same probes.
func Replay(
	ctx context.Context, module *mlirtext.Module, opts Options, isProbe func(name string) bool, seen []Sighting, output string,
) Replayed {
	first := newMachine(ctx, module, opts)
	r := &replay{seen: seen}
	first.probes = &probes{accept: isProbe, replay: r}
	result := first.runToEnd()
	switch {
	case r.refuted != nil:
		return Replayed{Legality: Illegal, Sighting: r.refuted.sighting, Element: r.refuted.element}
	case !first.finished || len(first.forks) > 0 && r.next != len(seen):
		return Replayed{Legality: Undecided, Sighting: -1}
	case r.next != len(seen):
		return Replayed{Legality: Illegal, Sighting: r.next}
	}
	if len(r.departures) > 0 || result.Judge(output) == Undecided {
		takeSamples(ctx, module, first, func(sample *machine) { result.addSample(string(sample.output)) })
	}
	c, worst := comparison{legality: Legal}, place{sighting: -1}
	for _, d := range r.departures {
		legality := d.number.judge(d.seen, d.samples, 0)
		if legality < c.legality {
			worst = d.place
		}
		c.finds(legality, d.number.rule)
	}
	if legality, rules := result.Compare(result.Output, output); legality != Legal {
		c.finds(Undecided, cmp.Or(append(rules, "")...)) // another path may print that
	} else {
		for _, rule := range rules {
			c.finds(Legal, rule)
		}
	}
	return Replayed{c.legality, c.rules, worst.sighting, worst.element}
}

// place is one element of one sighting.
type place struct{ sighting, element int }

// departure is a loose value that the compiled program has computed in another way, but within its bound.
type departure struct {
	place
	number  looseNumber
	seen    uint64
	samples []uint64
}

// mostDepartures bounds their memory. Beyond it only the bound is checked.
const mostDepartures = 1 << 18

// replay is the state of one run along some sightings.
type replay struct {
	seen       []Sighting
	next       int
	refuted    *place
	departures []departure // in order; samples share them with the first run
}

func (r *replay) again() *replay {
	if r == nil {
		return nil
	}
	return &replay{seen: r.seen, departures: r.departures}
}

// meet takes the call of a probe, with the elements of its argument.
func (r *replay) meet(n *node, probe string, cells []cell) {
	t := n.from
	if r.next == len(r.seen) || r.seen[r.next].Probe != probe {
		r.stop(n.m, place{sighting: r.next})
	}
	data := r.seen[r.next].Data
	if len(data) == 0 {
		r.next++
		return
	}
	if len(data) != len(cells)*t.size {
		r.stop(n.m, place{sighting: r.next})
	}
	for i, own := range cells {
		if own.mark >= unwritten || t.boxes != nil && own.mark != 0 {
			continue
		}
		seen := t.fromBytes(data[i*t.size : (i+1)*t.size])
		if n.m.sample != nil {
			r.addSample(place{r.next, i}, own)
		} else if own.mark < opaque && !t.isComplex() {
			r.judge(n, place{r.next, i}, own, seen.bits)
		}
		// A later op that may be rewritten together with this one need not have used the very value.
		seen.detail = own.detail
		cells[i] = seen
	}
	r.next++
	n.replaceArgument(cells)
}

func (r *replay) judge(n *node, at place, own cell, seen uint64) {
	if own.bits == seen {
		return
	}
	if own.mark != 0 {
		if number := n.m.looseNumber(own, n.from); number.judge(seen, nil, 0) != Illegal {
			if len(r.departures) < mostDepartures {
				r.departures = append(r.departures, departure{place: at, number: number, seen: seen})
			}
			return
		}
	}
	r.stop(n.m, at)
}

// stop ends the run where the compiled program has done something else. That refutes it unless the path or the order is open.
func (r *replay) stop(m *machine, at place) {
	if len(m.forks) == 0 && len(m.loops) == 0 && at.sighting < len(r.seen) {
		r.refuted = &at
	}
	giveUp("the compiled program has other values")
}

func (r *replay) addSample(at place, own cell) {
	for len(r.departures) > 0 && r.departures[0].place == at {
		r.departures[0].samples = append(r.departures[0].samples, own.bits)
		r.departures = r.departures[1:]
	}
}

// replaceArgument puts other elements in the op's first operand, for all that uses it later.
func (n *node) replaceArgument(cells []cell) {
	a := n.arg(0).array
	switch {
	case a == nil:
		n.m.frame[n.operands[0]] = value{cell: cells[0]}
	case !isMemory(n.Operands[0].Type):
		n.m.frame[n.operands[0]] = (&array{buffer: &buffer{cells: slices.Clone(cells)}}).reshaped(a.shape).value()
	case a.width == 1:
		a.assign(&array{buffer: &buffer{cells: cells}})
	}
}
