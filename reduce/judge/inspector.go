package judge

import (
	"context"
	"errors"
	"slices"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/task"
)

// Inspector is the [setup.Judge] that looks for undefined behaviour: in a program as it is written, and
// once it is lowered, by the setup's baseline if it has one.
type Inspector struct{ Options task.Options }

// Diagnose implements [setup.Judge].
func (j Inspector) Diagnose(ctx context.Context, s setup.Setup) (setup.Attempt, error) {
	o, name := j.Options, s.Program.Name
	command, err := s.Commands.Baseline.On(s.Toolchain, false), error(nil)
	if command.Empty() {
		command, err = lowering.Planner{Pool: o.Pool, Toolchain: s.Toolchain, Timeout: o.Timeout}.Lowering(ctx, s.Program.Text)
	}
	why, stuck := errors.AsType[*lowering.StuckError](err)
	a := setup.Attempt{Setup: s, Verdict: verdict.NotReproduced}
	switch {
	case stuck && why.Unreadable:
		a.Reason, a.Rejected = why.Reason().In(name), true
		return a, nil
	case !stuck && err != nil:
		return a, err
	}
	config := differential.Config{
		Pool: o.Pool, Commands: pipeline.Pair{Baseline: command}, Compiler: s.Compiler,
		Timeout: o.Timeout, Opt: s.Toolchain.Opt, Release: s.Toolchain.Release,
	}
	evidence, err := differential.Inspect(ctx, config, s.Program.Text)
	if stuck {
		evidence.Baseline.Sanitized.Reason = why.Reason().In(name).String()
	}
	found := inspectionOf(evidence, name)
	if s.Program.Harness != nil {
		found.Harness, found.Functions = s.Program.Harness, 1
	}
	if found.Fault != nil {
		a.Verdict = verdict.UndefinedInput
	}
	a.Inspection, a.Partial = &found, stuck && found.Status == setup.Unknown
	return a, err
}

func inspectionOf(e differential.Evidence, file string) setup.Inspection {
	lowered := e.Baseline.Sanitized
	fault := setup.TraceFault(lowered.Fault, file)
	switch {
	case slices.Contains(e.Passed, symptom.Rules):
		return setup.Inspection{Status: setup.Clean, Introduced: fault}
	case e.FaultOf == outcome.ProgramsFault:
		return setup.Inspection{Status: setup.Faulty, Fault: fault, Unchecked: e.Unchecked}
	case e.FaultOf == outcome.LoweringsFault:
		return setup.Inspection{Status: setup.Unknown, Reason: e.Unchecked, Introduced: fault}
	case fault != nil:
		reason := "once it is lowered it has undefined behaviour, which the lowering may have introduced: " + fault.Message
		return setup.Inspection{Status: setup.Unknown, Reason: reason, Unchecked: e.Unchecked}
	case e.UncheckedPromise != "":
		return setup.Inspection{Status: setup.Unknown, Reason: e.UncheckedPromise}
	case lowered.Status == sanitize.Aborted:
		return setup.Inspection{Status: setup.Clean, Reason: lowered.Reason}
	}
	return setup.Inspection{Status: setup.DefinednessOf(lowered), Reason: lowered.Reason, Unchecked: e.Unchecked}
}
