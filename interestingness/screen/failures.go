package screen

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// failures returns the trials that seem to crash, hang, leave invalid IR or give an error that counts, grouped by how.
func (s *Screen) failures(ctx context.Context, c compiled) ([][]int, error) {
	g := newGrouping()
	var refused []int
	var unverified []batch.Task
	for _, l := range c.levels {
		for _, f := range l.failures {
			if f.Status == batch.Broke {
				g.add(crashKey(f), f.trial)
			} else {
				refused = append(refused, f.trial)
				unverified = append(unverified, batch.Task{Program: l.text, Passes: s.trials[f.trial].pipeline})
			}
		}
	}
	// What only the verifier objects to is invalid IR, and so is what then crashes the printer.
	sweep := s.sweep
	sweep.Verify = false
	swept, err := sweep.Run(ctx, unverified)
	if err != nil {
		return nil, err
	}
	for i, result := range swept {
		switch result.Status {
		case batch.Done:
			g.add(result.Text, refused[i])
		case batch.Broke:
			g.add(crashKey(failure{refused[i], result}), refused[i])
		case batch.Invalid, batch.Failed:
		}
	}
	others := slices.Clone(c.unscreened)
	if len(c.levels) > 0 {
		lacking, err := s.lackingDialects(ctx, c.levels[0])
		if err != nil {
			return nil, err
		}
		others = append(others, lacking...)
		for _, f := range c.levels[0].failures {
			if s.config.Errors { // at any other level the pass may only be out of place
				others = append(others, f.trial)
			}
		}
	}
	for _, trial := range others {
		g.add(fmt.Sprint(trial), trial)
	}
	return g.groups, nil
}

// placeInPage matches the last digits of a frame's address, which do not depend on where its library was loaded.
var placeInPage = regexp.MustCompile(`(?m)^\d+ +\S+ +0x[0-9a-f]+([0-9a-f]{3})\b`)

// crashKey is the same for passes that crash in code which they share, such as a folder.
// Names are not enough for that, since a release build has none for most frames.
func crashKey(f failure) string {
	const handlerFrames, ownFrames = 4, 4
	frames := placeInPage.FindAllStringSubmatch(f.Ending.Stderr, handlerFrames+ownFrames)
	if len(frames) <= handlerFrames {
		return fmt.Sprint(f.trial)
	}
	key := outcome.SignatureOf(pipeline.Outcome{Result: f.Ending}).String()
	for _, frame := range frames {
		key += " " + frame[1]
	}
	return key
}

var dialectOfOp = regexp.MustCompile(`"(\w+)\.[\w.]+"\(`)

func dialectsOf(generic string) []string {
	dialects := map[string]bool{}
	for _, match := range dialectOfOp.FindAllStringSubmatch(generic, -1) {
		dialects[match[1]] = true
	}
	return slices.Sorted(maps.Keys(dialects))
}

// lackingDialects returns the trials that crash in a process of their own as they bring in a
// dialect. In a shared one, that a pass forgets to load it is hidden by the others.
func (s *Screen) lackingDialects(ctx context.Context, l level) (trials []int, err error) {
	had := dialectsOf(l.text)
	for _, v := range l.variants {
		brought := slices.DeleteFunc(dialectsOf(v.text), func(name string) bool { return slices.Contains(had, name) })
		trial := v.trials[0]
		key := fmt.Sprint(s.trials[trial].pipeline, had, brought)
		if _, known := s.loaded.Load(key); known || len(brought) == 0 {
			continue
		}
		stage := s.opt()
		stage.Args = []string{"--pass-pipeline=builtin.module(" + s.trials[trial].pipeline + ")"}
		run, err := pipeline.Command{Stages: []pipeline.Stage{stage}}.Run(ctx, s.config.Pool, l.text, pipeline.Conditions{
			Label:   "mlir-opt, one pass",
			Timeout: s.timeout(),
			Purpose: toolchain.Trial,
		})
		if err != nil {
			return nil, err
		}
		if run.Broke() {
			trials = append(trials, trial)
		} else {
			s.loaded.Store(key, true)
		}
	}
	return trials, nil
}
