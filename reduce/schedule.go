package reduce

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"mlir-reduce-diff/mlirtext"
)

// lane is the search's record of one pass.
type lane struct {
	Pass
	stats PassStats

	edits     []Edit
	listedFor *state
	// tried holds, for each edit, the size of the smallest chunk in which it has been tested in this sweep.
	tried      map[string]int
	opsAtStart int // of the best module when tried was empty
	// chunk and cursor are how far this round has got.
	chunk, cursor int

	// spent is the cost of candidates tested since the last win, and guess what the next will add.
	spent, guess int
}

// proposal is a set of edits that make one candidate.
type proposal struct {
	lane   *lane
	edits  []Edit
	before []int // what tried held for them
}

const largeModule = 1000

// startRound makes the lane forget what it knew about the last best module.
func (l *lane) startRound(best *state) {
	l.chunk, l.cursor = -1, 0
	// While a large module melts away, large chunks deserve another chance, or it would go in many small steps.
	if ops := best.size.ops; ops > largeModule && 4*ops < 3*l.opsAtStart {
		l.tried, l.opsAtStart = map[string]int{}, ops
	}
	if l.guess = min(l.guess, best.cost()); l.Together > 1 || !l.Dear {
		l.guess = best.cost()
	}
	if l.listedFor != nil && l.listedFor != best && (!l.Dear || 2*best.size.ops < l.listedFor.size.ops) {
		l.listedFor = nil
	}
}

func (l *lane) startSweep(best *state) {
	l.tried, l.spent, l.opsAtStart = map[string]int{}, 0, best.size.ops
	if l.listedFor != best {
		l.listedFor = nil
	}
}

// priority is lowest for the lane whose turn it is. A pass falls behind as it
// spends without winning, and the more slowly the more it has gained for each check.
func (l *lane) priority() float64 {
	gainPerCheck := float64(l.stats.OpsGained) / float64(l.stats.Checks+1)
	return float64(l.spent+l.guess) * cmp.Or(l.Delay, 1) / (1 + min(gainPerCheck, 3))
}

func (l *lane) exhausted() bool { return l.chunk == 0 }

// next returns the lane's next untried set of edits: the largest chunks first,
// and then chunks that are shrink times smaller.
func (l *lane) next(ctx context.Context, best *state, shrink int) (proposal, error) {
	if l.listedFor == nil {
		if err := l.list(ctx, best.module); err != nil {
			return proposal{}, err
		}
		l.listedFor = best
	}
	if l.chunk < 0 {
		for l.chunk = 1; l.chunk < min(len(l.edits), l.Together); {
			l.chunk *= shrink
		}
	}
	for ; l.chunk > 0; l.chunk, l.cursor = l.chunk/shrink, 0 {
		p := proposal{lane: l}
		for ; l.cursor < len(l.edits) && len(p.edits) < l.chunk; l.cursor++ {
			edit := l.edits[l.cursor]
			if before := l.tried[edit.Key]; before == 0 || before > l.chunk {
				p.edits, p.before = append(p.edits, edit), append(p.before, before)
			}
		}
		for _, edit := range p.edits {
			if l.tried[edit.Key] = l.chunk; len(p.edits) == 1 {
				l.tried[edit.Key] = 1
			}
		}
		if len(p.edits) > 0 {
			return p, nil
		}
	}
	return proposal{}, nil
}

func (l *lane) list(ctx context.Context, m *mlirtext.Module) (err error) {
	start := time.Now()
	defer func() {
		// Without a verifier, an op may have any number of operands whatever its name.
		if value := recover(); value != nil {
			l.edits = nil
			l.stats.countPanic(describePanic(fmt.Sprint(value)))
		}
		l.stats.Time += time.Since(start)
	}()
	l.edits, err = l.Edits(ctx, m)
	return err
}

// takeBack marks the edits as not tried after all.
func (p proposal) takeBack() {
	for i, before := range p.before {
		if key := p.edits[i].Key; before == 0 || p.lane.tried[key] == 0 {
			delete(p.lane.tried, key)
		} else {
			p.lane.tried[key] = max(before, p.lane.tried[key])
		}
	}
}
