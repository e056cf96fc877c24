package side

import (
	"context"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// compiled runs a command that compiles the program to a file and then runs that. It knows which of the two has failed.
type compiled struct {
	Machine
	command pipeline.Command
}

func (s compiled) Advance(ctx context.Context, requests []Request) (err error) {
	for _, r := range requests {
		switch {
		case r.Need&(outcome.Compile|outcome.Execute) != 0:
			var ending pipeline.Outcome
			if ending, err = s.command.Run(ctx, s.Pool, r.Program, s.inShell()); err == nil {
				err = s.end(ctx, s.command, r.Outcome, ending)
			}
			r.Listed = s.Close != nil
		case r.Need&outcome.Locate != 0:
			err = blameSomePass(ctx, s.Machine, s.command, r.Outcome, !r.Ran)
		case r.Need&outcome.Interpret != 0:
			r.Interpreted = sanitize.Result{Reason: "the command compiles it to a file"}
			r.Done |= outcome.Interpret
		default:
			err = perturb(ctx, s.Machine, r.Outcome, s.command, r.Program, outcome.DirtyHeap, outcome.OtherStack)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
