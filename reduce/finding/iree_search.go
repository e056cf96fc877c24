package finding

import (
	"context"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/internal/iree"
	"mlir-reduce-diff/reduce/passes"
)

// closedCall returns the program with the inputs that both commands give IREE's runner. It is nil, with no error, for any other commands.
func closedCall(c commands, generic string) (*mlirtext.Module, iree.Call, error) {
	call, ok := iree.CallOf(c.diagnosis.Commands.Variant)
	other, _ := iree.CallOf(c.diagnosis.Commands.Baseline)
	if !ok || generic == "" || c.diagnosis.Compiling || call.Function != other.Function || !slices.Equal(call.Inputs, other.Inputs) {
		return nil, call, nil
	}
	m, err := mlirtext.Parse("", generic)
	if err == nil {
		m, err = iree.Close(m, call)
	}
	return m, call, err
}

// runCall runs the function that a command calls, as it is written. The status is unknown if that cannot be done.
func runCall(ctx context.Context, command pipeline.Line, generic string) eval.Result {
	call, ok := iree.CallOf(command)
	if !ok {
		return eval.Result{}
	}
	m, err := mlirtext.Parse("", generic)
	if err == nil {
		m, err = iree.Close(m, call)
	}
	if err != nil {
		return eval.Result{Reason: err.Error()}
	}
	return eval.Run(ctx, m, eval.Options{Entry: call.Function})
}

// judgeCall runs the function that IREE is given as it is written, and adds to the result what that shows.
func judgeCall(ctx context.Context, s state) state {
	c, ok := s.subject.(commands)
	if !ok || s.result.Verdict != interestingness.WrongCode {
		return s
	}
	closed, call, _ := closedCall(c, s.generic)
	if closed == nil {
		return s
	}
	written, evidence := eval.Run(ctx, closed, eval.Options{Entry: call.Function}), *s.result.Evidence
	switch evidence.Unchecked, s.result.Evidence = written.Reason, &evidence; {
	case written.Fault != nil && s.result.After != nil: // only the input can be found undefined
		s.subject, s.result.Verdict = nil, interestingness.Inconclusive
		s.result.Reason = "the input shows a bug, but its reduction has brought in undefined behaviour: " + written.Fault.Op.Name + " " + written.Fault.What
	case written.Fault != nil:
		fault, baseline := written.Fault, *s.result.Baseline
		baseline.Fault = &Fault{Kind: string(fault.Kind), Op: fault.Op.Name, Message: fault.Op.Name + " " + fault.What, AsWritten: true}
		s.subject, s.result.Verdict, s.result.Reason, s.result.Baseline = nil, interestingness.UndefinedInput, baseline.Fault.Message, &baseline
	case written.Status == eval.Clean:
		if !slices.Contains(evidence.Passed, interestingness.Rules) {
			evidence.Passed = append(slices.Clip(evidence.Passed), interestingness.Rules)
		}
		for _, run := range []*interestingness.Run{&c.evidence.Baseline, &c.evidence.Variant} {
			run.Conforms = iree.Conforms(written, run.Stdout, s.options.Tolerance)
			run.Deviates = !run.Conforms
		}
		s.subject = c
	}
	return s
}

// callSearch reduces a function together with its inputs. It is the test for the closed form, and gives each candidate commands of its own.
type callSearch struct {
	*reduction
	commands
	entry   string
	defined bool // the input runs as written to its end, so a candidate must
	latest  map[string]commands
}

// searchCall reports false if the commands are not IREE's, or the bug does not show once the inputs are
// written anew. It then leaves the subject for the plain search.
func (r *reduction) searchCall(ctx context.Context, c commands) (bool, error) {
	closed, call, why := closedCall(c, r.generic)
	if why != nil {
		r.state = r.noting(fmt.Sprintf("The inputs were left as they are: %s.", why))
	}
	if closed == nil {
		r.subject = r.definedOnly(ctx, c)
		return false, nil
	}
	closed.Normalize()
	s := callSearch{r, c, call.Function, eval.Run(ctx, closed, eval.Options{Entry: call.Function}).Status == eval.Clean, map[string]commands{}}
	if shows, err := s.Confirm(ctx, closed.String()); !shows {
		r.subject = r.definedOnly(ctx, c)
		return false, err
	}
	config := r.passConfig()
	config.Entry, config.Observe, config.Transform = s.entry, s.observe, nil
	result, err := reduce.Reduce(ctx, closed, reduce.Options{
		Test: interestingness.Func(s.Confirm), Passes: selectPasses(config, r.options), Removable: passes.Removable, Jobs: r.options.Pool.Jobs(),
		Save: s.save, Finish: s.confirm, Progress: r.progress,
	})
	r.record(result)
	return true, err
}

// open returns a candidate as IREE takes it, and the subject for that. It reports false if there is none, or it is not defined.
func (s callSearch) open(ctx context.Context, closed string) (string, commands, bool) {
	m, err := mlirtext.Parse("", closed)
	if err != nil {
		return "", commands{}, false
	}
	opened, ok := iree.Open(m, s.entry, nil)
	status := eval.Run(ctx, m, eval.Options{Entry: s.entry}).Status
	if !ok || status == eval.Faulty || s.defined && status != eval.Clean {
		return "", commands{}, false
	}
	d := s.diagnosis
	d.Defined = status == eval.Clean
	d.Commands = pipeline.Pair{Baseline: iree.WithInputs(d.Commands.Baseline, opened.Inputs), Variant: iree.WithInputs(d.Commands.Variant, opened.Inputs)}
	return opened.Program, commands{diagnosis: d, test: interestingness.NewDifferential(d)}, true
}

// Confirm reports whether a closed program shows the bug.
func (s callSearch) Confirm(ctx context.Context, closed string) (shows bool, err error) {
	program, c, ok := s.open(ctx, closed)
	if ok {
		if shows, err = c.test.Confirm(ctx, program); shows {
			c.evidence, _ = c.test.Confirmation(program)
			s.latest[closed] = c
		}
	}
	return shows, err
}

func (s callSearch) save(closed *mlirtext.Module) error {
	opened, _ := iree.Open(closed, s.entry, nil)
	return s.keep(s.latest[closed.String()], opened.Program, opened.Program)
}

func (s callSearch) confirm(ctx context.Context, closed *mlirtext.Module) (bool, error) {
	program, c, ok := s.open(ctx, closed.String())
	m, err := mlirtext.Parse("", program)
	if !ok || err != nil {
		return false, err
	}
	before := s.subject
	s.subject = c
	if ok, err = s.reduction.confirm(ctx, m); !ok {
		s.subject = before
	}
	return ok, err
}

func (s callSearch) observe(ctx context.Context, programs []string, probes map[string]sanitize.Probe) (observations []interestingness.Observation, err error) {
	d := s.diagnosis
	for _, program := range programs {
		m, err := mlirtext.Parse("", program)
		if err != nil {
			return nil, err
		}
		seen := make([]sanitize.Result, 2)
		if opened, ok := iree.Open(m, s.entry, probes); ok {
			seen, err = iter.MapErr([]pipeline.Line{d.Commands.Baseline, d.Commands.Variant}, func(command *pipeline.Line) (sanitize.Result, error) {
				return iree.Observe(ctx, s.options.Pool, *command, opened, pipeline.Conditions{Label: "observing", Timeout: 4 * d.Timeout})
			})
		}
		if err != nil {
			return nil, err
		}
		observations = append(observations, interestingness.Observation{Baseline: seen[0], Variant: seen[1]})
	}
	return observations, nil
}
