package screen

import (
	"context"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
)

// compiled is what some trials make of a program.
type compiled struct {
	// levels starts with the program as it is. It is empty if the program cannot share a process.
	levels   []level
	lowering pipeline.Command // empty if the program cannot be run
	stuck    string           // may then say why
	// unscreened are the trials about which nothing is known.
	unscreened []int
}

// level is the program at one step of its lowering.
type level struct {
	text     string    // in generic form
	variants []variant // the distinct changes to it
	failures []failure
}

// variant is IR that one or more trials make.
type variant struct {
	text   string
	trials []int
}

type failure struct {
	trial int
	batch.Output
}

func (s *Screen) planner() lowering.Planner {
	return lowering.Planner{Pool: s.config.Pool, Toolchain: s.config.Toolchain, Timeout: s.config.Timeout}
}

// survey returns the levels of a program, before any trial.
func (s *Screen) survey(ctx context.Context, program string) (compiled, error) {
	survey, err := s.planner().Survey(ctx, program)
	if err != nil || !slices.ContainsFunc(s.trials, func(t scheduled) bool { return t.pipeline != "" }) {
		return compiled{}, err
	}
	// The program as it is comes first, since custom form does not always read back the same.
	generic, err := s.opt().Generic(ctx, s.config.Pool, program, s.config.Timeout)
	if err != nil {
		return compiled{}, err
	}
	tasks := []batch.Task{{Program: generic}}
	converter := batch.Opt{Pool: s.config.Pool, Stage: s.opt(), Label: "mlir-opt, converting", Timeout: s.timeout()}
	outputs, err := converter.Run(ctx, batch.Tasks("", survey.Levels[1:]))
	if err != nil {
		return compiled{}, err
	}
	for _, output := range outputs {
		if text, err := pipeline.Normalized(output.Text); output.Status == batch.Done && err == nil {
			tasks = append(tasks, batch.Task{Program: text})
		}
	}
	// Each is printed as it will be after a trial, so that no change means the same text.
	swept, err := s.sweep.Run(ctx, tasks)
	if err == nil && swept[0].Status != batch.Done {
		// An attribute may hold the alias of a location, which only the tool writes out.
		if tasks[0].Program, err = s.opt().Located(ctx, s.config.Pool, program, s.config.Timeout); err == nil {
			swept, err = s.sweep.Run(ctx, tasks)
		}
	}
	if err != nil || swept[0].Status != batch.Done {
		return compiled{}, err
	}
	c := compiled{lowering: survey.Lowering}
	if survey.Stuck != nil {
		c.stuck = survey.Stuck.Reason().Gist()
	}
	for _, result := range swept {
		if result.Status == batch.Done {
			c.levels = append(c.levels, level{text: result.Text})
		}
	}
	return c, nil
}

// apply runs some trials at every level.
func (s *Screen) apply(ctx context.Context, c compiled, trials []int) (compiled, error) {
	var tasks []batch.Task
	type place struct{ trial, level int }
	var places []place
	for _, i := range trials {
		trial := s.trials[i]
		if trial.pipeline == "" || len(c.levels) == 0 {
			if !trial.Guessed {
				c.unscreened = append(c.unscreened, i)
			}
			continue
		}
		for depth, l := range c.levels {
			if trial.Dialect == "" || strings.Contains(l.text, `"`+trial.Dialect+".") {
				places = append(places, place{i, depth})
				tasks = append(tasks, batch.Task{Program: l.text, Passes: trial.pipeline})
			}
		}
	}
	swept, err := s.sweep.Run(ctx, tasks)
	if err != nil {
		return c, err
	}
	for i, result := range swept {
		c.levels[places[i].level].record(places[i].trial, result)
	}
	return c, nil
}

func (l *level) record(trial int, result batch.Output) {
	switch same := slices.IndexFunc(l.variants, func(v variant) bool { return v.text == result.Text }); {
	case result.Status != batch.Done:
		l.failures = append(l.failures, failure{trial, result})
	case result.Text == l.text:
	case same >= 0:
		l.variants[same].trials = append(l.variants[same].trials, trial)
	default:
		l.variants = append(l.variants, variant{result.Text, []int{trial}})
	}
}
