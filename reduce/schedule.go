package reduce

import (
	"cmp"
	"context"
)

// editQueue hands out the edits of one reduction pass, and records how they have fared.
type editQueue struct {
	*source
	// tried holds, for each edit, the size of the smallest chunk in which it has been tested in this sweep.
	tried      map[string]int
	opsAtStart int // of the best module when tried was empty
	// chunk and cursor are how far this round has got.
	chunk, cursor int

	// spent is the cost of candidates tested since the last win, and guess what the next will add.
	spent, guess int
	// offered counts the queue's candidates in this round, and won its winners.
	// A queue of Alternatives is held to a share unless they mostly lose.
	offered, won int
	mostlyLoses  bool
}

const largeModule = 1000

// share is how many candidates a queue of Alternatives has in a round.
const share = 12

// startRound makes the queue forget what it knew about the last best module.
func (q *editQueue) startRound(best *state) {
	q.chunk, q.cursor = -1, 0
	if mostWon := 2*q.won > q.offered; mostWon || 2*q.offered >= share {
		q.mostlyLoses = !mostWon
	}
	q.offered, q.won = 0, 0
	// While a large module melts away, large chunks deserve another chance, or it would go in many small steps.
	if ops := best.size.ops; ops > largeModule && 4*ops < 3*q.opsAtStart {
		q.forgetLosses(best)
	}
	q.guess = min(q.guess, best.cost())
	if q.Together > 1 || !q.Expensive {
		q.guess = best.cost()
	}
	q.moveTo(best)
}

func (q *editQueue) forgetLosses(best *state) {
	q.tried, q.opsAtStart = map[string]int{}, best.size.ops
}

func (q *editQueue) startSweep(best *state) {
	q.spent = 0
	q.chunk, q.cursor = -1, 0
	q.forgetLosses(best)
	q.restartAt(best)
}

// priority is lowest for the queue whose turn it is. A queue falls behind as it
// spends without winning, and the more slowly the more it has gained for each check.
func (q *editQueue) priority() float64 {
	gainPerCheck := float64(q.stats.OpsGained) / float64(q.stats.Checks+1)
	return float64(q.spent+q.guess) * cmp.Or(q.Delay, 1) / (1 + min(gainPerCheck, 3))
}

func (q *editQueue) exhausted() bool { return q.chunk == 0 }

// hasHadItsShare reports whether the round has enough of the queue's candidates, with some that are still to be built.
func (q *editQueue) hasHadItsShare(planned int) bool {
	return q.Alternatives && !q.mostlyLoses && q.offered+planned >= share
}

// next returns the queue's next untried set of edits: the largest chunks first,
// and then chunks that are shrink times smaller.
func (q *editQueue) next(ctx context.Context, best *state, shrink int) (proposal, error) {
	if err := q.list(ctx, best); err != nil {
		return proposal{}, err
	}
	if q.chunk < 0 {
		independent := len(q.edits)
		if q.Alternatives {
			independent /= 2 * share // in a larger chunk, the first edit of each thing would hide the others
		}
		for q.chunk = 1; q.chunk < min(independent, q.Together); {
			q.chunk *= shrink
		}
	}
	for ; q.chunk > 0; q.chunk, q.cursor = q.chunk/shrink, 0 {
		p := proposal{source: q.source}
		var earlier []int // what tried held for its edits
		for ; q.cursor < len(q.edits) && len(p.edits) < q.chunk; q.cursor++ {
			edit := q.edits[q.cursor]
			if before := q.tried[edit.Key]; before == 0 || before > q.chunk {
				p.edits = append(p.edits, edit)
				earlier = append(earlier, before)
			}
		}
		for _, edit := range p.edits {
			q.tried[edit.Key] = q.chunk
			if len(p.edits) == 1 {
				q.tried[edit.Key] = 1
			}
		}
		if len(p.edits) > 0 {
			p.takeBack = func() { q.takeBack(p.edits, earlier) }
			return p, nil
		}
	}
	return proposal{}, nil
}

// takeBack marks some edits as not tried after all.
func (q *editQueue) takeBack(edits []Edit, earlier []int) {
	for i, before := range earlier {
		if key := edits[i].Key; before == 0 || q.tried[key] == 0 {
			delete(q.tried, key)
		} else {
			q.tried[key] = max(before, q.tried[key])
		}
	}
}
