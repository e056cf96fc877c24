package screen

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/output"
)

// This file runs programs that have no @main, by giving each of their functions one.

// runFunctions tries on each function one of each class of trials that change it alike.
func (s *Screen) runFunctions(ctx context.Context, entries []harness.Entry, c compiled, r *report) error {
	effects, err := s.effectsOf(ctx, c)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		wrong, notRun, err := s.runFunction(ctx, entry, effects.classes(entry.Name(), len(s.trials)))
		if err == nil {
			err = r.suspect(Suspect{Program: entry.String(), Function: entry.Name()}, wrong)
		}
		if err != nil {
			return err
		}
		r.count(entry.Name(), notRun)
	}
	return nil
}

func (s *Screen) runFunction(ctx context.Context, entry harness.Entry, classes [][]int) (wrong [][]int, notRun NotRun, err error) {
	switch {
	case len(classes) == 0:
		return nil, NotRun{Why: Unchanged}, nil
	case s.config.Toolchain.Runner == "":
		return nil, NotRun{Why: NoRunner}, nil
	}
	harnessed, err := s.harnessed(ctx, entry, classes)
	if unfit, is := errors.AsType[*harness.UnfitError](err); is {
		return nil, NotRun{Why: NoInputs, Detail: unfit.Reason}, nil
	} else if err != nil {
		return nil, NotRun{}, err
	}
	wrong, notRun, err = s.miscompiles(ctx, harnessed)
	for i, firsts := range wrong {
		wrong[i] = nil
		for _, class := range classes {
			if slices.Contains(firsts, class[0]) {
				wrong[i] = append(wrong[i], class...)
			}
		}
	}
	return wrong, notRun, err
}

// effects describes, by a function's name and a trial, what that makes of the function at the levels where it changes it.
type effects map[string]map[int]string

func (s *Screen) effectsOf(ctx context.Context, c compiled) (effects, error) {
	all := effects{}
	for depth, l := range c.levels {
		before := functionsOf(l.text)
		for name := range before {
			if all[name] == nil {
				all[name] = map[int]string{}
			}
			for _, f := range l.failures {
				trial := s.trials[f.trial]
				if f.Status == batch.Failed && !trial.refusing && !trial.Lowers { // perhaps only on another function
					all[name][f.trial] += fmt.Sprint("error of ", f.trial)
				}
			}
		}
		for _, v := range l.variants {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			after := functionsOf(v.text)
			for name, was := range before {
				for _, trial := range v.trials {
					if after[name] != was {
						all[name][trial] += fmt.Sprint(depth, after[name])
					}
				}
			}
		}
	}
	return all, nil
}

// functionsOf returns a digest of each function that no other calls, with all that it needs.
func functionsOf(generic string) map[string]string {
	digests := map[string]string{}
	m, err := mlirtext.Parse("", generic)
	if err != nil {
		return digests
	}
	m.Normalize()
	for _, entry := range harness.Entries(m, "") {
		digests[entry.Name()] += fmt.Sprintf("%x", sha256.Sum256([]byte(entry.String())))
	}
	return digests
}

// classes groups the trials that have the same effect on a function, and leaves out those that have none.
func (e effects) classes(function string, trials int) [][]int {
	g := newGrouping()
	for trial := range trials {
		if effect := e[function][trial]; effect != "" {
			g.add(effect, trial)
		}
	}
	return g.groups
}

// harnessed tries the first trial of each class on a function with a @main. Nothing is tried if that has no lowering.
func (s *Screen) harnessed(ctx context.Context, entry harness.Entry, classes [][]int) (compiled, error) {
	plain := lowering.PlainLowering(s.opt(), pipeline.Command{Stages: []pipeline.Stage{{Runner: true}}})
	h, err := harness.New(ctx, entry, harness.Options{
		Seed: s.config.Seed, Release: s.config.Toolchain.Release, MayClear: true,
		Lower: func(ctx context.Context, program string) (string, error) {
			return differential.Lower(ctx, s.config.Pool, plain, program, s.timeout())
		},
	})
	if err != nil {
		return compiled{}, err
	}
	exactly := s.config.Tolerance == output.Tolerance{}
	c, err := s.survey(ctx, h.Program(harness.Form{Digits: !exactly, Bits: exactly}))
	if refusal, refused := errors.AsType[*lowering.StuckError](err); refused {
		return compiled{stuck: refusal.Reason().Gist()}, nil
	}
	if err != nil || c.lowering.Empty() {
		return c, err
	}
	firsts := make([]int, len(classes))
	for i, class := range classes {
		firsts[i] = class[0]
	}
	return s.apply(ctx, c, firsts)
}
