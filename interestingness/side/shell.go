package side

import (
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
			ending, err := s.command.Run(ctx, s.Pool, r.Program, pipeline.Conditions{Label: exactLabel, Timeout: s.Timeout})
			if err != nil {
				return err
			}
			ending.Ran = s.command.MayRun() && !ending.CompilerFailed && ranTheProgram(ending)
			if !ending.OK() && !ending.Broke() && ending.Stderr == "" && diagnostic.MatchString(ending.Stdout) {
				ending.Stderr = ending.Stdout // after 2>&1
			}
			r.End(ending)
			r.Done |= outcome.Compile | outcome.Execute
		case r.Need&outcome.Locate != 0:
			if err := blameSomePass(ctx, s.Machine, r.Outcome, r.CompilerFailed); err != nil {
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

// blameSomePass blames an error on a pass if the program verifies and was being compiled. Which pass is not known.
func blameSomePass(ctx context.Context, m Machine, o *outcome.Outcome, compiling bool) (err error) {
	o.Done |= outcome.Locate
	if !compiling || m.Reader.Tool == "" || !diagnostic.MatchString(o.Stderr) {
		return nil
	}
	if o.Generic == "" {
		o.Generic, err = m.Reader.Generic(ctx, m.Pool, o.Program, m.Timeout)
	}
	if o.Generic != "" {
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
