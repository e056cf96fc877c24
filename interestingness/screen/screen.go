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
	// Trials come in the order in which they are preferred, where several do the same.
	Trials    []Trial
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
	// pipelines has the inside of a pipeline for each trial, or "" if it cannot share a process.
	pipelines []string
	// loaded has the runs that are known to load the dialects that they need.
	loaded sync.Map
	// refusing has the trials that give an error even on an empty module.
	refusing map[int]bool
}

// Suspect is a program on which a trial seems to go wrong.
type Suspect struct {
	Program  string
	Function string // if Program is only this function of the one that was screened, and what that needs
	// Trials are places in [Config.Trials]. All seem to do the same as the first.
	Trials []int
}

// Coverage says how much of a program could be run, and not only compiled.
type Coverage struct {
	Run    int `json:"run"`     // a @main counts as one function
	NotRun int `json:"not_run"` // no pass changes it, or it has no lowering or no inputs, or is undefined, or varies
}

// New returns a screen for some trials. It is an error if the toolchain does not know one.
func New(ctx context.Context, config Config) (*Screen, error) {
	s := &Screen{config: config, pipelines: make([]string, len(config.Trials)), refusing: map[int]bool{}}
	sweep, ok, err := batch.Opt{
		Pool:    config.Pool,
		Stage:   s.opt(),
		Label:   "mlir-opt, sweeping",
		Timeout: s.timeout(),
		Verify:  true,
	}.Streaming(ctx)
	s.sweep = sweep
	if ok {
		err = s.schedule(ctx)
	} else if err == nil {
		_, err = s.planner().Survey(ctx, "module {}") // a tool that refuses this would refuse every program
	}
	if err != nil {
		return nil, err
	}
	return s, s.checkUnscheduled(ctx)
}

func (s *Screen) opt() pipeline.Stage { return pipeline.Stage{Tool: s.config.Toolchain.Opt} }

func (s *Screen) timeout() time.Duration { return cmp.Or(s.config.Timeout, defaultTimeout) }

// Run screens a program and hands over each suspect as it is found. If the
// toolchain does not accept the program, the error is a [*lowering.StuckError].
func (s *Screen) Run(ctx context.Context, program string, found func(Suspect) error) (Coverage, error) {
	all := make([]int, len(s.pipelines))
	for i := range all {
		all[i] = i
	}
	r := &report{found: found}
	c, err := s.survey(ctx, program)
	if why, ok := errors.AsType[*lowering.StuckError](err); ok && why.Outcome.Broke() {
		return Coverage{}, found(Suspect{Program: program, Trials: all[:1]}) // it takes no pass to crash the tool
	}
	if err == nil {
		c, err = s.apply(ctx, c, all)
	}
	if err != nil {
		return Coverage{}, err
	}
	failing, err := s.failures(ctx, c)
	if err == nil {
		err = r.suspect(Suspect{Program: program}, failing)
	}
	if err == nil && len(c.levels) > 0 {
		err = s.run(ctx, program, c, r)
	}
	return r.Coverage, err
}

// run looks for wrong code: in the program if it has a @main, and else in each of its functions.
func (s *Screen) run(ctx context.Context, program string, c compiled, r *report) error {
	m, err := mlirtext.Parse("the program in generic form", c.levels[0].text)
	if err != nil {
		return err
	}
	if harness.Needed(m) {
		m.Normalize()
		return s.runFunctions(ctx, harness.Entries(m, ""), c, r)
	}
	wrong, ran, err := s.miscompiles(ctx, c)
	if err != nil {
		return err
	}
	r.count(ran)
	return r.suspect(Suspect{Program: program}, wrong)
}

// report is what the caller of [Screen.Run] is told.
type report struct {
	Coverage
	found func(Suspect) error
}

func (r *report) count(ran bool) {
	if ran {
		r.Run++
	} else {
		r.NotRun++
	}
}

// suspect hands over a program once for each group of trials.
func (r *report) suspect(s Suspect, groups [][]int) error {
	for _, s.Trials = range groups {
		if err := r.found(s); err != nil {
			return err
		}
	}
	return nil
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
