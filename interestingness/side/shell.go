package side

import (
	"cmp"
	"context"
	"regexp"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// shell runs a command that only a shell can. It sees nothing between the program and what is printed.
type shell struct {
	Machine
	command pipeline.Command
}

func (s shell) Advance(ctx context.Context, requests []Request) error {
	for _, r := range requests {
		switch {
		case r.Need&(outcome.Compile|outcome.Execute) != 0:
			ending, err := s.command.Run(ctx, s.Pool, r.Program, s.inShell())
			if err != nil {
				return err
			}
			ending.Ran = s.command.MayRun() && !ending.CompilerFailed && ranTheProgram(ending)
			if !ending.OK() && !ending.Broke() && ending.Stderr == "" && diagnostic.MatchString(ending.Stdout) {
				ending.Stderr = ending.Stdout // after 2>&1
			}
			if err := s.end(ctx, s.command, r.Outcome, ending); err != nil {
				return err
			}
		case r.Need&outcome.Locate != 0:
			if err := blameSomePass(ctx, s.Machine, s.command, r.Outcome, r.CompilerFailed); err != nil {
				return err
			}
		case r.Need&outcome.Interpret != 0:
			r.Interpreted = sanitize.Result{Reason: notAPipe}
			r.Done |= outcome.Interpret
		default:
			if err := perturb(ctx, s.Machine, r.Outcome, s.command, r.Program, outcome.Again, outcome.DirtyHeap); err != nil {
				return err
			}
		}
	}
	return nil
}

// inShell has a crash looked up at once. A compiler that is one large library has no other names in its stack.
func (m Machine) inShell() pipeline.Conditions {
	return pipeline.Conditions{Label: exactLabel, Timeout: m.Timeout, Symbolize: m.CrashingPass != nil}
}

// end records how a shell command has ended.
func (m Machine) end(ctx context.Context, command pipeline.Command, o *outcome.Outcome, ending pipeline.Outcome) (err error) {
	o.End(ending)
	o.Done |= outcome.Compile | outcome.Execute
	if ending.Signal != 0 && !ending.Ran && m.CrashingPass != nil {
		o.Crash.Pass, err = m.CrashingPass(ctx, command, o.Program)
	}
	return err
}

// blameSomePass blames an error on a pass if the program verifies and was being compiled. Which pass is not known.
func blameSomePass(ctx context.Context, m Machine, command pipeline.Command, o *outcome.Outcome, compiling bool) error {
	o.Done |= outcome.Locate
	if !compiling || m.Reader.Tool == "" || !diagnostic.MatchString(o.Stderr) {
		return nil
	}
	reader := m.Reader
	reader.Tool = cmp.Or(command.Opt(), reader.Tool) // another release may not know its syntax
	generic, err := reader.Generic(ctx, m.Pool, o.Program, m.Timeout)
	if generic != "" {
		o.Culprit = &pipeline.Culprit{}
	}
	return err
}

var (
	diagnostic  = regexp.MustCompile(`(?m)^(\S+:\d+:\d+: error: |error: loc\()`)
	crashedTool = regexp.MustCompile(`Program arguments: (\S+)`)
	printedIR   = regexp.MustCompile(`(?m)^(module (@\S+ )?(attributes .*)?\{|"builtin\.module"\()`)
)

// ranTheProgram guesses whether a command got as far as running the program. Only
// the traces of a compiler say that it did not: its crash, its assertion, or IR.
func ranTheProgram(ending pipeline.Outcome) bool {
	if !ending.Broke() {
		return !printedIR.MatchString(ending.Stdout)
	}
	if tool := crashedTool.FindStringSubmatch(ending.Stderr); tool != nil {
		return pipeline.IsRunner(tool[1])
	}
	return outcome.SignatureOf(ending).Message == ""
}
