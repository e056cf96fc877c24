package shrink

import (
	"context"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/torch"
	"mlir-reduce-diff/reduce"
)

// forTorch returns the options for a search that edits a Torch program with builtin tensors. All else sees Torch's own.
func forTorch(own reduce.Options) reduce.Options {
	options := own
	options.Test = torchTest{own.Test}
	options.Save = func(m *mlirtext.Module) error { return own.Save(asTorch(m)) }
	options.Finish = func(ctx context.Context, m *mlirtext.Module) (bool, error) { return own.Finish(ctx, asTorch(m)) }
	return options
}

func asTorch(m *mlirtext.Module) *mlirtext.Module {
	m = m.Clone()
	torch.FromBuiltin(m)
	return m
}

type torchTest struct{ own interestingness.Test }

func (torchTest) text(candidate string) string {
	m, err := mlirtext.Parse("", candidate)
	if err != nil {
		return candidate
	}
	m.Normalize()
	return asTorch(m).String()
}

func (t torchTest) Check(ctx context.Context, candidates []string) ([]interestingness.Verdict, error) {
	texts := make([]string, len(candidates))
	for i, candidate := range candidates {
		texts[i] = t.text(candidate)
	}
	return t.own.Check(ctx, texts)
}

func (t torchTest) Confirm(ctx context.Context, candidate string) (bool, error) {
	return t.own.Confirm(ctx, t.text(candidate))
}
