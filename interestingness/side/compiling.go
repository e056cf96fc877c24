package side

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
)

// compiling is the shortcut for passes that are expected to fail, crash or hang. A
// crash ends the process, so each step gets only as far as the next one.
type compiling struct {
	opt     batch.Opt
	passes  string
	culprit *pipeline.Culprit
}

// Compiling returns a side that only compiles, with a limit for each program, and keeps what each failure prints.
// It takes any error for that of a culprit, which may be nil; the exact commands look closer.
func Compiling(b *Batcher, passes []pipeline.Pass, limit time.Duration, culprit *pipeline.Culprit) Side {
	opt := b.opt(Method{Verify: true})
	opt.Timeout = limit
	return compiling{opt, b.Fusion.Text(passes), culprit}
}

func (s compiling) Advance(ctx context.Context, requests []Request) error {
	programs := make([]string, len(requests))
	for i, r := range requests {
		programs[i] = r.Program
	}
	endings, err := s.opt.UntilCrash(ctx, s.passes, programs)
	for i, ending := range endings {
		r := requests[i]
		r.End(pipeline.Outcome{Result: ending.Ending})
		if ending.Status != batch.Broke {
			r.Problem = problems[ending.Status]
		}
		r.Done |= outcome.Compile | outcome.Locate
		if ending.Status == batch.Failed {
			r.Culprit = s.culprit
		}
	}
	return err
}
