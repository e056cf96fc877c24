package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
)

// This file adapts the commands of a report or a finding to a build that is not the one they were written for.

// withoutTestPasses yields the commands for a build that lacks their test passes, as packaged ones do.
// One that both sides have is left out. In any other it is mostly the folding that matters, which -canonicalize does too.
func (l *level) withoutTestPasses(ctx context.Context, a Attempt) setups {
	if !l.foreign || a.Unusable == nil || len(l.Flags) > 0 || !l.Commands.Variant.Plain() {
		return none
	}
	help, err := l.Toolchain.Help(ctx, l.Options.Pool)
	if err != nil {
		return failing(err)
	}
	s := l.Setup
	adapted := func(own, other pipeline.Command) pipeline.Command {
		return own.Replace(func(_ int, pass pipeline.Pass) []pipeline.Pass {
			if !pass.IsForTests() || help.Passes[pass.Name] {
				return []pipeline.Pass{pass}
			}
			note := LacksTestPass{Pass: pass.Name, Shared: slices.ContainsFunc(other.Passes(), pass.Same)}
			if !slices.ContainsFunc(s.Notes, func(n verdict.Note) bool { return isNote[LacksTestPass](n) && n == note }) {
				s = s.Noting(note)
			}
			if note.Shared {
				return nil
			}
			return []pipeline.Pass{{Name: "canonicalize", Anchors: pass.Anchors}}
		})
	}
	baseline, variant := adapted(l.Commands.Baseline, l.Commands.Variant), adapted(l.Commands.Variant, l.Commands.Baseline)
	if len(s.Notes) == len(l.Notes) {
		return none
	}
	s.Commands = pipeline.Pair{Baseline: baseline, Variant: variant}
	return only(s.at(l.stage + 1))
}

// LacksTestPass is the note on commands that had a test pass which the build has not.
type LacksTestPass struct {
	Pass   string
	Shared bool // by both sides
}

func (n LacksTestPass) String() string {
	if n.Shared {
		return fmt.Sprintf("This build lacks the test pass -%s, so both commands do without it.", n.Pass)
	}
	return fmt.Sprintf("This build lacks the test pass -%s, so -canonicalize stands in for it.", n.Pass)
}

// withLoweringCompleted yields the commands with more passes at their ends, if they leave the runner ops that it does not take.
// What a conversion lowers along with its own dialect changes from release to release.
func (l *level) withLoweringCompleted(ctx context.Context, a Attempt) setups {
	d := a.Diagnosis
	if !l.foreign || a.Verdict != verdict.Inconclusive || d == nil || a.BaselineToolchain.Opt != "" {
		return none
	}
	var added []pipeline.Pass
	for _, run := range []differential.Run{d.Variant, d.Baseline} {
		if !run.LeftUnlowered() {
			continue
		}
		planner := lowering.Planner{Pool: l.Options.Pool, Toolchain: a.Toolchain, Timeout: l.Options.Timeout}
		rest, err := planner.Lowering(ctx, run.Lowered)
		if _, stuck := errors.AsType[*lowering.StuckError](err); stuck {
			return none
		} else if err != nil {
			return failing(err)
		}
		if len(rest.Passes()) > len(added) {
			added = rest.Passes()
		}
	}
	if len(added) == 0 {
		return none
	}
	s := a.comparing(a.Commands.Baseline.ThenLowering(added), a.Commands.Variant.ThenLowering(added))
	return only(s.Noting(LoweringCompleted{added}).at(l.stage + 1))
}

// saysMore reports whether a retry has got past what kept the chosen attempt from a verdict.
func saysMore(_, retried Attempt) bool {
	return retried.Unusable == nil && retried.Verdict != verdict.Inconclusive
}

// LoweringCompleted is the note on commands that have got more passes.
type LoweringCompleted struct{ Passes []pipeline.Pass }

func (n LoweringCompleted) String() string {
	var flags []string
	for _, pass := range n.Passes {
		flags = append(flags, "-"+pass.Name)
	}
	return fmt.Sprintf("On this build the commands leave ops unlowered, so they now end with %s.", strings.Join(flags, " "))
}
