package finding

import (
	"cmp"
	"fmt"
	"time"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/shrink"
	"mlir-reduce-diff/reduce/task"
)

// resultOf is the only writer of a Result. This is where reasons and notes become words.
func (j job) resultOf(end ending) Result {
	r := Result{
		Version: ResultVersion,
		Verdict: end.Verdict,
		Reason:  j.reasonOf(end).String(),
		Notes:   notesOf(end),

		Input:           end.Request.Name,
		Release:         end.Toolchain.Release,
		Opt:             end.Toolchain.Opt,
		Product:         end.Toolchain.Product,
		Build:           end.why.Build,
		BaselineRelease: end.BaselineToolchain.Release,
		BaselineOpt:     end.BaselineToolchain.Opt,
		BaselineProduct: end.BaselineToolchain.Product,

		Program:  j.input.expand(end.Program.Text),
		Harness:  j.input.expandHarness(cmp.Or(end.why.Harness, end.Program.Harness)),
		Repaired: end.Program.Repaired,
		Ported:   end.Program.Ported,
		Cut:      end.Program.Cut,
		Before:   end.Input,
		Seconds:  time.Since(j.options.Started).Seconds(),

		Explanation: j.input.expandExplanation(end.why.Explanation),
		OtherBug:    j.input.expandOtherBug(end.otherBug),
	}
	if d := end.Diagnosis; d != nil {
		r.Varies, r.Reference = d.Varies, d.Reference
		r.Baseline, r.Variant = j.sidesOf(end)
		r.Evidence = &Evidence{Runs: d.Runs, Shown: d.Shown, Passed: d.Passed, Unchecked: d.Unchecked}
		r.Difference = differenceIn(d.Evidence)
		if d.Stepwise {
			r.Step = &Step{OutputsAgree: end.OutputsAgree}
		}
	}
	if reduction := end.Reduction; reduction != nil {
		r.Stopped = reduction.Stopped
		r.Checks = reduction.Checks
		r.History = reduction.History
		r.Stats = j.withStages(reduction.Stats)
	}
	if end.IsReduced() {
		r.After = new(end.Program.Size())
	}
	if end.OutOfTime {
		r.Stopped = task.StoppedByMaxTime
	}
	if missing, _ := end.why.Missing.(verdict.Remark); missing == explain.OutOfTime {
		r.Unexplained = task.StoppedByMaxTime
	}
	return r
}

// reasonOf speaks of the program that the result shows, whose lines and values are not the input's.
func (j job) reasonOf(end ending) verdict.Reason {
	d := end.Diagnosis
	if !end.IsReduced() || d == nil {
		return end.Reason
	}
	if fault := setup.TraceFault(d.Baseline.Sanitized.Fault, end.Name(j.options)); fault != nil && end.Verdict == verdict.UndefinedInput {
		return verdict.Reason{Summary: fault.Message}
	}
	if end.Reason.Failure != nil {
		return d.ReasonOn(d.Evidence).In(end.File(j.options))
	}
	return end.Reason
}

func notesOf(end ending) (texts []string) {
	for _, note := range append(end.AllNotes(), end.why.Missing, confinementNote(end.Request)) {
		if note != nil {
			texts = append(texts, note.String())
		}
	}
	return texts
}

const onlyFilesConfined verdict.Remark = "The report's tools were confined to their files, " +
	"but could not be kept off the network, which takes Linux 6.7."

type notConfined struct{ why error }

func (n notConfined) String() string {
	return fmt.Sprintf("The report's tools could not be confined, since %s. Only its commands and its program were checked.", n.why)
}

// confinementNote says what the kernel could not enforce of a request's guard, or is nil.
func confinementNote(request task.Request) verdict.Note {
	switch why := toolchain.CanConfine(); {
	case request.Guard == nil:
	case why != nil:
		return notConfined{why}
	case !toolchain.CanConfineNetwork():
		return onlyFilesConfined
	}
	return nil
}

func (j job) sidesOf(end ending) (baseline, variant *Side) {
	d := end.Diagnosis
	name := end.Name(j.options)
	file := end.File(j.options)
	baseline, variant = sideOf(d.Baseline, d.Variant.Stdout, name), sideOf(d.Variant, d.RightOutput(), name)
	if d.Reference != "" {
		baseline.Output = output.Clip(d.RightOutput(), d.Variant.Stdout)
	}
	baseline.Command, variant.Command = d.Commands.Baseline.Shell(file), d.Commands.Variant.Shell(file)
	shown := d.Commands
	if needed := end.why.Needed; needed != nil {
		shown = *needed
		baseline.Needed, variant.Needed = needed.Baseline.Shell(file), needed.Variant.Shell(file)
	}
	shown = *cmp.Or(end.why.ForAnyBuild, &shown)
	baseline.Portable, baseline.Reach = localpath.Command(shown.Baseline, task.PortableFile), reachOf(shown.Baseline)
	variant.Portable, variant.Reach = localpath.Command(shown.Variant, task.PortableFile), reachOf(shown.Variant)
	return baseline, variant
}

// sideOf describes a run of a program with some name. Other is the output that its own is held against.
func sideOf(run differential.Run, other, name string) *Side {
	s := &Side{Crash: run.Crash, Fault: setup.TraceFault(run.Sanitized.Fault, name)}
	if s.Fault != nil {
		s.Fault.Harmless = run.Conforms
	}
	if run.Recompiled != nil {
		other = run.Recompiled.Stdout
		s.OtherOutput = new(output.Clip(other, run.Stdout))
	}
	if run.Ran {
		s.Output, s.Sanitizer = output.Clip(run.Stdout, other), setup.DefinednessOf(run.Sanitized)
	}
	if run.OK() {
		return s
	}
	s.Failure = run.Failure().Reading(name).String()
	if run.Limit == toolchain.TimeLimit {
		s.StoppedAfter = max(1, int(run.Elapsed.Seconds()))
	}
	if run.Crash != nil {
		s.Signature = run.Crash.String()
	} else {
		s.Diagnostic = outcome.Diagnostic(run.Stderr)
	}
	return s
}

func reachOf(command pipeline.Command) Reach {
	switch {
	case !command.Plain():
		return ""
	case command.MayRun():
		return Runs
	case command.OnlyReads():
		return Reads
	}
	return Compiles
}

func differenceIn(e differential.Evidence) *output.Difference {
	if !e.Variant.Ran || e.Stepwise && e.Variant.Sanitized.Fault != nil {
		return nil
	}
	if d, ok := output.Compare(e.RightOutput(), e.Variant.Stdout); ok && d.Numbers > 1 {
		return &d
	}
	return nil
}

// withStages returns a reduction's figures with the CPU time of the whole job.
func (j job) withStages(stats *shrink.Stats) *shrink.Stats {
	if stats == nil {
		return nil
	}
	all := *stats
	for _, usage := range j.options.Pool.Usage() {
		all.Stages = append(all.Stages, shrink.StageStats{Name: usage.Label, Runs: usage.Runs, Seconds: usage.Time.Seconds()})
	}
	return &all
}
