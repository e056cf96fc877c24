package finding

import "context"

// Finding is a request that has been tried.
//
// Deprecated: Use [Run], which returns the [Result].
type Finding struct {
	Result
	state state
}

// Reproduce replays a request and judges it. Of the options, MaxTime bounds only [Finding.Reduce].
// What could not be checked has the verdict "inconclusive", which is not reproduced.
//
// Deprecated: Use [Run] with no steps.
func Reproduce(ctx context.Context, request Request, options Options) (*Finding, error) {
	s, err := reproduce(ctx, newState(request, options))
	if err != nil {
		return nil, err
	}
	return &Finding{s.finished(), s}, nil
}

// Reproduced reports whether there is anything to reduce.
func (f *Finding) Reproduced() bool { return f.Verdict.Reproduced() }

// Reduce shrinks a finding that reproduces. If ctx ends, it returns ctx's error,
// and the result describes the best program so far.
func (f *Finding) Reduce(ctx context.Context) error {
	return f.step(func(s state) (state, error) { return shrink(ctx, s, false) })
}

// Explain narrows a finding down to a pass, and weighs which side is wrong.
func (f *Finding) Explain(ctx context.Context) error {
	return f.step(func(s state) (state, error) { return explain(ctx, s) })
}

func (f *Finding) step(take func(state) (state, error)) (err error) {
	f.state.result = f.Result
	f.state, err = take(f.state)
	f.Result = f.state.finished()
	return err
}
