package reduce

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"mlir-reduce-diff/mlirtext"
)

// editQueue hands out the edits of one reduction pass, and records how they have fared.
type editQueue struct {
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
	// offered counts the queue's candidates in this round, and won its winners.
	// A queue of Alternatives is held to a share unless they mostly lose.
	offered, won int
	mostlyLoses  bool
}

// proposal is a set of edits that make one candidate.
type proposal struct {
	queue  *editQueue
	edits  []Edit
	before []int // what tried held for them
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
	if q.listedFor != nil && q.listedFor != best && (!q.Expensive || 2*best.size.ops < q.listedFor.size.ops) {
		q.listedFor = nil
	}
}

func (q *editQueue) forgetLosses(best *state) {
	q.tried, q.opsAtStart = map[string]int{}, best.size.ops
}

func (q *editQueue) startSweep(best *state) {
	q.spent = 0
	q.chunk, q.cursor = -1, 0
	if q.listedFor != best {
		q.listedFor = nil
	}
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
	if q.listedFor == nil {
		if err := q.list(ctx, best.module); err != nil {
			return proposal{}, err
		}
		q.listedFor = best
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
		p := proposal{queue: q}
		for ; q.cursor < len(q.edits) && len(p.edits) < q.chunk; q.cursor++ {
			edit := q.edits[q.cursor]
			if before := q.tried[edit.Key]; before == 0 || before > q.chunk {
				p.edits = append(p.edits, edit)
				p.before = append(p.before, before)
			}
		}
		for _, edit := range p.edits {
			q.tried[edit.Key] = q.chunk
			if len(p.edits) == 1 {
				q.tried[edit.Key] = 1
			}
		}
		if len(p.edits) > 0 {
			return p, nil
		}
	}
	return proposal{}, nil
}

func (q *editQueue) list(ctx context.Context, m *mlirtext.Module) (err error) {
	start := time.Now()
	defer func() {
		// Without a verifier, an op may have any number of operands whatever its name.
		if value := recover(); value != nil {
			q.edits = nil
			q.stats.countPanic(describePanic(fmt.Sprint(value)))
		}
		q.stats.Time += time.Since(start)
	}()
	q.edits, err = q.Edits(ctx, m)
	return err
}

// takeBack marks the edits as not tried after all.
func (p proposal) takeBack() {
	for i, before := range p.before {
		if key := p.edits[i].Key; before == 0 || p.queue.tried[key] == 0 {
			delete(p.queue.tried, key)
		} else {
			p.queue.tried[key] = max(before, p.queue.tried[key])
		}
	}
}
