package eval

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

type touches struct{ writer, reader, otherReader int }

const raceSteps = 4 // the cost of a look into the record

// inParallel runs the iterations of a loop that may run them in any order. Body calls next before each.
func (n *node) inParallel(sameIsFine bool, body func(next func(iteration int))) {
	m, loop := n.m, &parallelLoop{node: n, touched: map[address]touches{}, sameIsFine: sameIsFine}
	m.loops = append(m.loops, loop)
	start, printers := len(m.output), 0
	before := start
	count := func() {
		if len(m.output) > before {
			printers, before = printers+1, len(m.output)
		}
	}
	body(func(iteration int) {
		count()
		loop.iteration = iteration + 1
	})
	if count(); printers > 1 {
		m.leeway.unorder(start, len(m.output), "the iterations of "+n.Name+" may print in any order")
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
	if seen.reader != l.iteration {
		seen.reader, seen.otherReader = l.iteration, seen.reader
		l.touched[at] = seen
	}
}

func (l *parallelLoop) write(by *node, b *buffer, place int, c cell) {
	l.m.spend(raceSteps)
	at := address{b, place}
	seen := l.touched[at]
	for _, reader := range [...]int{seen.reader, seen.otherReader} {
		if reader != 0 && reader != l.iteration {
			l.race(by, "writes", place, reader, "reads")
		}
	}
	if seen.writer != 0 && seen.writer != l.iteration && (!l.sameIsFine || b.cells[place] != c) {
		l.race(by, "writes", place, seen.writer, "writes too")
	}
	seen.writer = l.iteration
	l.touched[at] = seen
}

func (l *parallelLoop) race(by *node, does string, place, other int, otherDoes string) {
	of := " of " + l.Name
	if by == l.node {
		of = ""
	}
	by.fail(Race, "%s element %d in parallel iteration %d%s, which iteration %d %s, but a data race is undefined", does, place, l.iteration-1, of, other-1, otherDoes)
}
