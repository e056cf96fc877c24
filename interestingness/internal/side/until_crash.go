package side

import (
	"context"

	"mlir-reduce-diff/interestingness/internal/batch"
	"mlir-reduce-diff/interestingness/pipeline"
)

// untilCrash is the shortcut for passes that are expected to crash or hang. A
// crash ends the process, so each step gets only as far as the next one.
type untilCrash struct {
	opt    batch.Opt
	passes string
}

// UntilCrash returns a side that only compiles, and keeps what each crash prints.
func UntilCrash(b *Batcher, passes []pipeline.Pass) Side {
	opt := b.opt(Method{Verify: true})
	opt.Timeout = b.Timeout
	return untilCrash{opt, b.Fusion.Text(passes)}
}

func (s untilCrash) Advance(ctx context.Context, requests []Request) error {
	programs := make([]string, len(requests))
	for i, r := range requests {
		programs[i] = r.Program
	}
	statuses, crash, err := s.opt.UntilCrash(ctx, s.passes, programs)
	for i, status := range statuses {
		r := requests[i]
		if r.Problem = problems[status]; status == batch.Broke {
			r.End(pipeline.Outcome{Result: crash})
		}
		r.Done |= r.Need
	}
	return err
}
