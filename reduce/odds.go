package reduce

import (
	"cmp"
	"maps"
	"slices"
)

// odds is what a [bettor] believes about the edits of one reduction pass.
type odds struct {
	*source
	ops    int             // of the best module
	losses map[string]loss // by the keys of edits
	// passedOver holds, for this round, the risks of edits that have been in a set which came to no candidate.
	passedOver map[string]float64
	// A pass that fails to remove ops may still simplify well, so the two kinds of candidate have a record each.
	removing, simplifying record
}

// record is how many candidates have won, and how many should have by their chances.
type record struct{ wins, expected float64 }

// trust is the factor that corrects their chances.
func (r record) trust() float64 { return (1 + r.wins) / (1 + r.expected) }

func newOdds(source *source) *odds { return &odds{source: source, losses: map[string]loss{}} }

// loss is the risk that an edit was left with, on a module of some ops. It is 1 if the edit lost alone.
type loss struct {
	risk float64
	ops  int
}

func (o *odds) startRound(best *state) {
	if o.ops != best.size.ops { // listing even expensive edits costs less than a check
		o.restartAt(best)
	}
	o.moveTo(best)
	o.ops, o.passedOver = best.size.ops, map[string]float64{}
}

// priorRisk is that of an edit which has not been tried. Of independent edits, a few are taken to harm the bug, however many there are.
func (o *odds) priorRisk() float64 {
	const harmful, highest = 4, 0.6
	risk := highest
	if o.Together > 1 && !o.Alternatives {
		risk = min(highest, harmful/float64(len(o.edits)))
	}
	return risk / max(1, o.removing.trust(), o.simplifying.trust())
}

// risk counts a loss for less as the module shrinks, since what the edit broke may be gone.
func (o *odds) risk(e Edit) float64 {
	risk := o.priorRisk()
	if lost, ok := o.losses[e.Key]; ok {
		left := min(1, float64(o.ops+1)/float64(lost.ops+1))
		risk = lost.risk - (lost.risk-risk)*(1-left*left)
	}
	return max(risk, o.passedOver[e.Key])
}

func (o *odds) hasLostAlone(e Edit) bool { return o.losses[e.Key].risk == 1 }

// safestSet returns the set in which most edits are expected to go through, and the chance that it wins.
func (o *odds) safestSet() (set []Edit, chance float64) {
	type rated struct {
		Edit
		risk float64
	}
	edits := make([]rated, len(o.edits))
	for i, edit := range o.edits {
		edits[i] = rated{edit, o.risk(edit)}
	}
	slices.SortStableFunc(edits, func(a, b rated) int { return cmp.Compare(a.risk, b.risk) })
	chance = 1
	for _, edit := range edits[:min(len(edits), max(o.Together, 1))] {
		with := chance * (1 - edit.risk)
		if float64(len(set)+1)*with <= float64(len(set))*chance {
			break
		}
		set, chance = append(set, edit.Edit), with
	}
	return set, chance
}

// riskAfterLoss returns that of an edit once a set with it has lost. Only a loss alone is certain.
func (o *odds) riskAfterLoss(e Edit, set []Edit, chance float64) float64 {
	const nearlyCertain = 0.99
	if len(set) == 1 {
		return 1
	}
	return min(o.risk(e)/(1-chance), nearlyCertain)
}

func (o *odds) passOver(set []Edit, chance float64) {
	for _, edit := range set {
		o.passedOver[edit.Key] = o.riskAfterLoss(edit, set, chance)
	}
}

// lose records that a set has lost, and returns what undoes that. Later losses must be undone first.
func (o *odds) lose(set []Edit, chance float64) (undo func()) {
	earlier := map[string]loss{}
	for _, edit := range set {
		if lost, ok := o.losses[edit.Key]; ok {
			earlier[edit.Key] = lost
		}
	}
	for _, edit := range set {
		o.losses[edit.Key] = loss{o.riskAfterLoss(edit, set, chance), o.ops}
	}
	return func() {
		for _, edit := range set {
			delete(o.losses, edit.Key)
		}
		maps.Copy(o.losses, earlier)
	}
}
