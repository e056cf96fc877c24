package finding

import (
	"context"
	"runtime"
)

// Finding is a request that has been tried.
//
// Deprecated: Use [Run], which returns the [Result].
type Finding struct {
	Result
	state state
	input *abbreviated // held for as long as the finding is
}

// Reproduce replays a request and judges it. Of the options, MaxTime bounds only [Finding.Reduce].
// What could not be checked has the verdict "inconclusive", which is not reproduced.
//
// Deprecated: Use [Run] with no steps.
func Reproduce(ctx context.Context, request Request, options Options) (*Finding, error) {
	input := abbreviate(request.Program)
	request.Program = input.short
	s, err := forIREE(ctx, newState(request, input.expanding(options)))
	if err == nil {
		s, err = reproduce(ctx, s)
	}
	if err != nil {
		input.release()
		return nil, err
	}
	s = judgeCall(ctx, s)
	f := &Finding{input.expandResult(s.finished()), s, &input}
	runtime.AddCleanup(f.input, func(release func()) { release() }, input.release)
	return f, nil
}

// Reproduced reports whether there is anything to reduce.
func (f *Finding) Reproduced() bool { return f.Verdict.Reproduced() }

// Reduce shrinks a finding that reproduces. If ctx ends, it returns ctx's error,
// and the result describes the best program so far.
func (f *Finding) Reduce(ctx context.Context) error {
	return f.step(func(s state) (_ state, err error) {
		if s, err = shrink(ctx, s, false); s.result.Checks > 0 {
			s = judgeCall(ctx, s)
		}
		return s, err
	})
}

// Explain narrows a finding down to a pass, and weighs which side is wrong.
func (f *Finding) Explain(ctx context.Context) error {
	return f.step(func(s state) (state, error) { return explain(ctx, s) })
}

func (f *Finding) step(take func(state) (state, error)) (err error) {
	defer runtime.KeepAlive(f.input)
	short := f.state.result.Program
	if f.state.result = f.Result; f.Program == f.input.expand(short) {
		f.state.result.Program = short
	}
	f.state, err = take(f.state)
	f.Result = f.input.expandResult(f.state.finished())
	return err
}
