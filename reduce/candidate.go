package reduce

import (
	"crypto/sha256"
	"fmt"
	"time"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
)

// state is a module with what the search needs to know about it.
type state struct {
	module *mlirtext.Module
	text   string
	bytes  int // of the text in full
	size   size
	digest [sha256.Size]byte
	runOps int
}

// cost estimates, in ops of small candidates, what testing the module takes. Many of MLIR's passes take more than linear time.
func (s *state) cost() int {
	return s.size.ops + s.size.ops*min(s.size.ops, 512)/64 + s.bytes/2048 + 1 + s.runOps
}

func newState(m *mlirtext.Module, s size) *state {
	m.AssignIDs()
	text := m.String()
	return &state{module: m, text: text, bytes: abbrev.Len(text), size: s, digest: sha256.Sum256([]byte(text))}
}

// proposal is a set of edits that make one candidate.
type proposal struct {
	source *source
	edits  []Edit
	// takeBack has the planner forget that it has proposed them.
	takeBack func()
}

// candidate is a proposal carried out. Its state is nil if that made nothing smaller.
type candidate struct {
	proposal
	*state
	from     *state
	took     time.Duration
	panicked string // see describePanic
}

// includes reports whether the candidate is a module, or was made from it.
func (c candidate) includes(other *state) bool { return c.state == other || c.from == other }

func (s *search) build(from *state, deadCode deadCodeRemover, p proposal) (c candidate) {
	start := time.Now()
	c.proposal, c.from = p, from
	defer func() {
		if value := recover(); value != nil {
			c.panicked = describePanic(fmt.Sprint(value))
		}
		c.took = time.Since(start)
	}()
	m := p.carryOut(from.module, deadCode)
	if m == nil {
		return c
	}
	limit := from.size
	if p.edits[0].Body != nil {
		limit.length = 0 // the same program built anew is no gain
	}
	if size := sizeOf(m); size.compare(limit) < 0 {
		c.state = newState(m, size)
		c.runOps = s.RunOps(m)
	}
	return c
}

// carryOut returns what the edits make of m, which stays as it is, or nil if they fail.
func (p proposal) carryOut(m *mlirtext.Module, deadCode deadCodeRemover) *mlirtext.Module {
	if body := p.edits[0].Body; body != nil {
		fresh := *m
		fresh.Body = body()
		if fresh.Body == nil {
			return nil
		}
		return &fresh
	}
	d := editedDraft(m, p.edits...)
	if d == nil {
		return nil
	}
	deadCode.remove(d)
	return d.Module
}

// record adds what building a candidate took to the figures of its reduction pass.
func (c candidate) record() {
	c.source.stats.Time += c.took
	c.source.stats.countPanic(c.panicked)
}
