package explain

import (
	"cmp"
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/porter"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/internal/outline"
)

// This file finds a release whose pass gets an isolated function right, for a test to take its checks from.

// withRightIR returns what such a release makes of the function, in the generic form of ours, or "".
// The function may come back respelt, so that both releases read one text.
func (s *isolation) withRightIR(ctx context.Context, m wrongFunction) (_ wrongFunction, right string, release int, err error) {
	for _, t := range s.fixesFirst() {
		right, wasPorted, err := s.rightOn(ctx, t, m.before)
		if err == nil && right == "" {
			continue
		}
		if err != nil || !wasPorted {
			return m, right, t.Release, err
		}
		plain, err := s.try(ctx, m.before.WithPlainConstants())
		if plain == nil {
			return m, right, t.Release, err
		}
		plainRight, wasPorted, err := s.rightOn(ctx, t, plain.before)
		if plainRight == "" || wasPorted {
			return m, right, t.Release, err
		}
		return *plain, plainRight, t.Release, err
	}
	return m, "", 0, nil
}

// fixesFirst returns the newer releases and then the older ones, each from the nearest on.
func (s subject) fixesFirst() []toolchain.Toolchain {
	distance := func(t toolchain.Toolchain) int {
		const far = 1000
		if t.Release > s.Toolchain.Release {
			return t.Release - s.Toolchain.Release
		}
		return far - t.Release
	}
	return slices.SortedFunc(slices.Values(s.otherToolchains()), func(a, b toolchain.Toolchain) int {
		return cmp.Compare(distance(a), distance(b))
	})
}

// rightOn returns what the pass of another toolchain makes of the function, if the program then does what it should.
func (s *isolation) rightOn(
	ctx context.Context, t toolchain.Toolchain, before outline.Outlined,
) (right string, wasPorted bool, err error) {
	function, _ := before.Function()
	text, err := s.forReading(ctx, pipeline.Of(s.diagnosis.Opt()), function)
	if err != nil {
		return "", false, err
	}
	pass := s.pass.On(t, true).Printing(genericForm)
	made, err := s.through(ctx, pass, text)
	if wasPorted = made == ""; wasPorted && err == nil {
		var ported porter.Ported
		if ported, err = s.porterTo(t).FromGeneric(ctx, function, s.Toolchain.Release); err == nil {
			made, err = s.through(ctx, pass, ported.Text)
		}
	}
	var back porter.Ported
	if made != "" && err == nil {
		back, err = s.porterTo(s.Toolchain).FromGeneric(ctx, made, t.Release)
	}
	after, callable := before.Calling(back.Generic)
	if !callable {
		return "", false, unlessRefusal(err)
	}
	if same, err := s.keepsMeaning(ctx, after); !same {
		return "", false, err
	}
	return back.Generic, wasPorted, nil
}

func unlessRefusal(err error) error {
	if porter.IsRefusal(err) {
		return nil
	}
	return err
}
