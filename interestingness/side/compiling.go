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
	untilCrash func(ctx context.Context, programs []string) ([]batch.Output, error)
	culprit    *pipeline.Culprit
}

// Compiling returns a side that only compiles, with a limit for each program, and keeps what each failure prints.
// It takes any error for that of a culprit, which may be nil; the exact commands look closer.
func Compiling(b *Batcher, m Method, passes []pipeline.Pass, limit time.Duration, culprit *pipeline.Culprit) Side {
	opt := b.opt(m)
	opt.Timeout = limit
	untilCrash := func(ctx context.Context, programs []string) ([]batch.Output, error) {
		return opt.UntilCrash(ctx, b.Fusion.Text(passes), programs)
	}
	return compiling{untilCrash, culprit}
}

// Translating is [Compiling] for a *-translate.
func Translating(t batch.Translator, culprit *pipeline.Culprit) Side {
	return compiling{t.UntilCrash, culprit}
}

func (s compiling) Advance(ctx context.Context, requests []Request) error {
	programs := make([]string, len(requests))
	for i, r := range requests {
		programs[i] = r.Program
	}
	endings, err := s.untilCrash(ctx, programs)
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
