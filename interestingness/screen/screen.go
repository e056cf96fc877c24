// Package screen tries many passes on a program at a small part of the cost of one command for each, and names those worth a closer look.
//
// All passes are run in one process, on copies of the program at each level of its lowering. Those that
// leave it as it is are done with, and those that make the same IR count as one. What is left is interpreted
// and held against one baseline. These are shortcuts, so a suspect is no finding until the exact commands have shown it.
//
// It is no library API, and may change.
package screen

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/output"
)

// Config says what is tried, and what counts.
type Config struct {
	Pool      *toolchain.Pool
	Toolchain toolchain.Toolchain
	Timeout   time.Duration // for one pass, or one run of a program; zero is a default
	Tolerance output.Tolerance
	Seed      uint64 // for the inputs of functions
	Errors    bool   // a pass that only gives an error is a suspect too
}

// defaultTimeout may be short, since what is only slow is cleared by the exact commands.
const defaultTimeout = 10 * time.Second

// Screen tries the same trials on any number of programs, also at the same time.
type Screen struct {
	config Config
	sweep  batch.Opt
	// streams says that the tool takes many pipelines in one process.
	streams bool
	trials  []scheduled
	// loaded has the runs that are known to load the dialects that they need.
	loaded *sync.Map
}

// Suspect is a program on which a trial seems to go wrong.
type Suspect struct {
	Program  string
	Function string // if Program is only this function of the one that was screened, and what that needs
	// Trials all seem to do the same as the first.
	Trials []Trial
}

// New returns a screen without trials.
func New(ctx context.Context, config Config) (*Screen, error) {
	s := &Screen{config: config, loaded: &sync.Map{}}
	sweep, ok, err := batch.Opt{
		Pool:    config.Pool,
		Stage:   s.opt(),
		Label:   "mlir-opt, sweeping",
		Timeout: s.timeout(),
		Verify:  true,
	}.Streaming(ctx)
	s.sweep, s.streams = sweep, ok
	if !ok && err == nil {
		_, err = s.planner().Survey(ctx, "module {}") // a tool that refuses this would refuse every program
	}
	return s, err
}

func (s *Screen) opt() pipeline.Stage { return pipeline.Stage{Tool: s.config.Toolchain.Opt} }

func (s *Screen) timeout() time.Duration { return cmp.Or(s.config.Timeout, defaultTimeout) }

// Run screens a program and hands over each suspect as it is found. It goes on after the functions that an earlier run has done.
// If the toolchain does not accept the program, the error is a [*lowering.StuckError].
func (s *Screen) Run(ctx context.Context, program string, functionsDone int, found func(Suspect) error) (Coverage, error) {
	all := make([]int, len(s.trials))
	for i := range all {
		all[i] = i
	}
	r := &report{screen: s, found: found}
	c, err := s.survey(ctx, program)
	if why, ok := errors.AsType[*lowering.StuckError](err); ok && why.Outcome.Broke() {
		return Coverage{}, r.suspect(Suspect{Program: program}, [][]int{all[:1]}) // it takes no pass to crash the tool
	}
	if err == nil {
		c, err = s.apply(ctx, c, all)
	}
	if err != nil {
		return Coverage{}, err
	}
	if functionsDone == 0 { // or else the failures are known
		err = s.reportFailures(ctx, program, c, r)
	}
	if err == nil && len(c.levels) > 0 {
		err = s.run(ctx, program, c, functionsDone, r)
	}
	return r.Coverage, err
}

func (s *Screen) reportFailures(ctx context.Context, program string, c compiled, r *report) error {
	failing, err := s.failures(ctx, c)
	if err != nil {
		return err
	}
	return r.suspect(Suspect{Program: program}, failing)
}

// run looks for wrong code: in the program if it has a @main, and else in each of its functions.
func (s *Screen) run(ctx context.Context, program string, c compiled, functionsDone int, r *report) error {
	m, err := mlirtext.Parse("the program in generic form", c.levels[0].text)
	if err != nil {
		return err
	}
	if harness.Needed(m) {
		m.Normalize()
		entries := harness.Entries(m, "")
		entries = entries[min(functionsDone, len(entries)):]
		r.Left = len(entries)
		return s.runFunctions(ctx, entries, c, r)
	}
	r.Left = 1
	wrong, notRun, err := s.miscompiles(ctx, c)
	if err == nil {
		err = r.suspect(Suspect{Program: program}, wrong)
	}
	if err == nil {
		r.count("main", notRun)
	}
	return err
}

// grouping collects trials by what they do. Each joins only the first group that it is offered.
type grouping struct {
	groups [][]int
	places map[string]int
	taken  map[int]bool
}

func newGrouping() *grouping { return &grouping{places: map[string]int{}, taken: map[int]bool{}} }

func (g *grouping) add(key string, trials ...int) {
	for _, trial := range trials {
		if g.taken[trial] {
			continue
		}
		place, known := g.places[key]
		if !known {
			place, g.places[key], g.groups = len(g.groups), len(g.groups), append(g.groups, nil)
		}
		g.taken[trial], g.groups[place] = true, append(g.groups[place], trial)
		slices.Sort(g.groups[place])
	}
}
