package eval

import "fmt"

// parallelLoop records which iteration of a running loop has touched which cell.
type parallelLoop struct {
	*node
	iteration int // from 1
	touched   map[address]touches
	// sameIsFine says that iterations may write a cell that none reads, if they all write the same.
	sameIsFine bool
}

type address struct {
	*buffer
	place int
}

type touches struct {
	writer                 int
	readers, atomicWriters iterations
	atomicKind             string
}

// iterations holds the last two that have done something, which is enough to find one that is not the current.
type iterations [2]int

func (seen *iterations) add(iteration int) {
	if seen[0] != iteration {
		seen[0], seen[1] = iteration, seen[0]
	}
}

// besides returns an iteration other than the given one, or 0.
func (seen *iterations) besides(iteration int) int {
	if seen[0] != iteration {
		return seen[0]
	}
	return seen[1]
}

const raceSteps = 4 // the cost of a look into the record

// inParallel runs the iterations of a loop that may run them in any order. Body calls next before each.
func (n *node) inParallel(sameIsFine bool, body func(next func(iteration int))) {
	m, loop := n.m, &parallelLoop{node: n, touched: map[address]touches{}, sameIsFine: sameIsFine}
	m.loops = append(m.loops, loop)
	prints := stretch{cuts: []int{len(m.output)}, rule: "the iterations of " + n.Name + " may print in any order"}
	cut := func() {
		if len(m.output) > prints.cuts[len(prints.cuts)-1] {
			prints.cuts = append(prints.cuts, len(m.output))
		}
	}
	body(func(iteration int) {
		cut()
		loop.iteration = iteration + 1
	})
	cut()
	if len(prints.cuts) > 2 {
		m.prediction.unorder(prints)
	}
	m.loops = m.loops[:len(m.loops)-1]
}

func (l *parallelLoop) read(by *node, b *buffer, place int) {
	l.m.spend(raceSteps)
	at := address{b, place}
	seen := l.touched[at]
	if seen.writer != 0 && seen.writer != l.iteration {
		l.race(by, "reads", place, seen.writer, "writes")
	}
	if other := seen.atomicWriters.besides(l.iteration); other != 0 {
		l.race(by, "reads", place, other, "updates atomically")
	}
	seen.readers.add(l.iteration)
	l.touched[at] = seen
}

// change returns the record of a cell that an op changes, which no other iteration may read.
func (l *parallelLoop) change(by *node, does string, at address, same bool) touches {
	l.m.spend(raceSteps)
	seen := l.touched[at]
	if other := seen.readers.besides(l.iteration); other != 0 {
		l.race(by, does, at.place, other, "reads")
	}
	if seen.writer != 0 && seen.writer != l.iteration && (!l.sameIsFine || !same) {
		l.race(by, does, at.place, seen.writer, "writes too")
	}
	return seen
}

func (l *parallelLoop) write(by *node, does string, at address, same bool) {
	seen := l.change(by, does, at, same)
	if other := seen.atomicWriters.besides(l.iteration); other != 0 {
		l.race(by, does, at.place, other, "updates atomically")
	}
	seen.writer = l.iteration
	l.touched[at] = seen
}

// update records an atomic update. It reports whether another iteration has made one too, and whether all are of one kind.
func (l *parallelLoop) update(by *node, at address, kind string) (shared, alike bool) {
	seen := l.change(by, "updates", at, false)
	shared = seen.atomicWriters.besides(l.iteration) != 0
	alike = seen.atomicKind == "" || seen.atomicKind == kind
	seen.atomicWriters.add(l.iteration)
	if alike {
		seen.atomicKind = kind
	} else {
		seen.atomicKind = "mixed"
	}
	l.touched[at] = seen
	return shared, alike
}

func (l *parallelLoop) race(by *node, does string, place, other int, otherDoes string) {
	of := " of " + l.Name
	if by == l.node {
		of = ""
	}
	what := fmt.Sprintf("%s element %d in parallel iteration %d%s, which iteration %d %s, but a data race is undefined",
		does, place, l.iteration-1, of, other-1, otherDoes)
	panic(Result{Status: Faulty, Fault: &Fault{Kind: Race, Op: by.blamed(), What: what, Loop: l.Op}})
}
