package passes

import (
	"bytes"
	"math"
	"slices"
	"sort"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/dialect"
)

// trace is what the probes of one run recorded.
type trace struct {
	baseline, variant []event
	moments           map[site][]int // the indices of each site's events in baseline

	program  string // with the probes
	sites    map[string]site
	observed sanitize.Observation
}

type event struct {
	site
	data      []byte
	undefined bool
}

func newTrace(program string, observation sanitize.Observation, sites map[string]site) *trace {
	events := func(r sanitize.Result) []event {
		list := make([]event, len(r.Events))
		for i, e := range r.Events {
			list[i] = event{sites[e.Probe], e.Data, e.Undefined}
		}
		return list
	}
	t := &trace{baseline: events(observation.Baseline), variant: events(observation.Variant), moments: map[site][]int{}}
	t.program, t.sites, t.observed = program, sites, observation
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
	element int // that differs most
}

// divergences returns the first few. Where floats differ a little everywhere, those are the places where they begin to differ much.
func (t *trace) divergences() []divergence {
	if large := t.divergencesBy(func(a, b event) bool { return !differsLittle(a, b) }); len(large) > 0 {
		return large
	}
	return t.divergencesBy(func(a, b event) bool { return !bytes.Equal(a.data, b.data) })
}

// divergencesBy reads the two traces side by side. Probes are calls, which a right compiler keeps in order.
func (t *trace) divergencesBy(differ func(a, b event) bool) []divergence {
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
		if !differ(a, b) && (a.undefined || !b.undefined) {
			continue
		}
		o := a.op()
		holdsEarlier := func(other divergence) bool { return other.op() != nil && o.Contains(other.op()) }
		isOpsOwn := o != nil && (a.value.Def != nil || a.after) && !dialect.Is(o, dialect.Call)
		fresh := isOpsOwn && !slices.ContainsFunc(captured(o), isTainted) && !slices.ContainsFunc(found, holdsEarlier)
		if fresh || len(tainted) == 0 {
			found = append(found, divergence{a.site, i, worstElement(a, b)})
		}
		tainted[a.value] = true
	}
	return found
}

// worstElement returns the first integer that differs, or the float that differs most.
func worstElement(a, b event) int {
	element, _, _ := compare(a, b)
	return element
}

func differsLittle(a, b event) bool {
	const share, least = 1e-3, 1e-6
	if bytes.Equal(a.data, b.data) {
		return true
	}
	_, distance, scale := compare(a, b)
	return len(a.data) == len(b.data) && distance > 0 && distance <= max(share*scale, least)
}

// compare returns the element at which two events are furthest apart and by how much, and the size of their largest.
// Integers that differ at all are infinitely far apart, as a NaN is from a number.
func compare(a, b event) (worst int, distance, scale float64) {
	scalar, _ := a.value.Type.Element().Scalar()
	size, found := scalar.Bytes(), false
	for i := range min(len(a.data), len(b.data)) / size {
		first, second := a.data[i*size:(i+1)*size], b.data[i*size:(i+1)*size]
		if !scalar.Float && !bytes.Equal(first, second) {
			return i, math.Inf(1), 0
		} else if !scalar.Float {
			continue
		}
		x, y := scalar.ToFloat(first), scalar.ToFloat(second)
		if math.Abs(x) > scale && !math.IsInf(x, 0) {
			scale = math.Abs(x)
		}
		if bytes.Equal(first, second) {
			continue
		}
		apart := math.Abs(x - y)
		if math.IsNaN(x) && math.IsNaN(y) {
			apart = math.SmallestNonzeroFloat64
		} else if math.IsNaN(apart) {
			apart = math.Inf(1)
		}
		if !found || apart > distance {
			worst, distance, found = i, apart, true
		}
	}
	return worst, distance, scale
}
