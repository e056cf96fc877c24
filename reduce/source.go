package reduce

import (
	"context"
	"fmt"
	"time"
)

// source is a reduction pass in one search: its latest edits, and what it has cost and gained.
type source struct {
	Pass
	stats PassStats

	edits     []Edit
	listedFor *state // nil if the edits have to be listed again
}

// moveTo drops the edits if they are stale for a module. Those of an expensive pass last until it has halved.
func (s *source) moveTo(m *state) {
	if s.listedFor != nil && s.listedFor != m && (!s.Expensive || 2*m.size.ops < s.listedFor.size.ops) {
		s.listedFor = nil
	}
}

// restartAt drops the edits unless they were listed for this very module.
func (s *source) restartAt(m *state) {
	if s.listedFor != m {
		s.listedFor = nil
	}
}

// list makes sure that there are edits, by listing those of a module.
func (s *source) list(ctx context.Context, m *state) (err error) {
	if s.listedFor != nil {
		return nil
	}
	start := time.Now()
	defer func() {
		// Without a verifier, an op may have any number of operands whatever its name.
		if value := recover(); value != nil {
			s.edits = nil
			s.stats.countPanic(describePanic(fmt.Sprint(value)))
		}
		s.stats.Time += time.Since(start)
	}()
	s.listedFor = m
	s.edits, err = s.Edits(ctx, m.module)
	return err
}
