package explain

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// neededPasses is the commands with only the passes and options that the bug needs.
type neededPasses struct {
	pipeline.Pair
	minimal bool // each was seen to be needed
	folding bool // -canonicalize does as well as the passes that only the variant has
	// replaced is the test pass, if any, whose place -canonicalize has taken.
	replaced string
}

// findNeededPasses returns the shortest commands, without a test pass if -canonicalize does as well.
func (s subject) findNeededPasses(ctx context.Context) (neededPasses, error) {
	needed, err := s.dropNeedlessPasses(ctx)
	own := pipeline.Extra(needed.Variant.Passes(), needed.Baseline.Passes())
	if err != nil || len(own) != 1 || !needed.Variant.Passes()[own[0]].IsForTests() || needed.Variant.Translates() {
		return needed, err
	}
	folded := needed
	folded.replaced = "-" + needed.Variant.Passes()[own[0]].Name
	folded.Pair = folded.withoutTestPass(needed.Pair)
	if shows, err := s.showsAlike(ctx, folded.Pair); !shows {
		return needed, err
	}
	return folded, nil
}

// withoutTestPass returns some commands with -canonicalize for the test pass that it has replaced, if there is one.
func (n neededPasses) withoutTestPass(pair pipeline.Pair) pipeline.Pair {
	own := pipeline.Extra(pair.Variant.Passes(), pair.Baseline.Passes())
	pair.Variant = pair.Variant.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
		if "-"+pass.Name == n.replaced && slices.Contains(own, i) {
			pass = pipeline.Pass{Name: "canonicalize"}
		}
		return []pipeline.Pass{pass}
	})
	return pair
}

// dropNeedlessPasses comes after the reduction, so that the result is one that the user's own commands have confirmed.
func (s subject) dropNeedlessPasses(ctx context.Context) (neededPasses, error) {
	start := s.diagnosis.Commands
	if s.diagnosis.Compiling {
		var err error
		if start, err = s.upToCulprit(ctx); err != nil || len(piecesOf(start)) <= 1 {
			return neededPasses{Pair: start, minimal: true}, err
		}
	}
	// The trial of -canonicalize goes along with the others, where it costs no process. It holds for the suspects that it replaced.
	var folds []string
	try := func(trials [][]piece) ([]bool, error) {
		var pairs []pipeline.Pair
		for _, pieces := range trials {
			pairs = append(pairs, keepingPieces(start, pieces))
		}
		folded, replaced := s.withCanonicalize(start)
		if folds == nil && replaced != nil {
			pairs = append(pairs, folded)
			folds = []string{}
		}
		shows, err := s.Test.TryEach(ctx, cmp.Or(s.Program.Generic, s.Program.Text), pairs, s.diagnosis.Evidence)
		if err != nil {
			return nil, err
		}
		if len(shows) > len(trials) && shows[len(trials)] {
			folds = replaced
		}
		for i, pair := range pairs {
			shows[i] = shows[i] && !pair.Same()
		}
		return shows[:len(trials)], nil
	}
	kept, err := minimize.List(piecesOf(start), try)
	// A crash that seemed steady may be flaky, and each pass that is kept rests on a run without it.
	const secondLooks = 3
	for look := 0; look < secondLooks && err == nil && s.diagnosis.Compiling && len(passesAmong(kept)) > 1; look++ {
		kept, err = minimize.List(kept, try)
	}
	if err != nil {
		return neededPasses{}, err
	}
	shorter := []pipeline.Pair{keepingPieces(start, kept), keeping(start, passesAmong(kept))}
	for _, needed := range slices.CompactFunc(shorter, func(a, b pipeline.Pair) bool { return reflect.DeepEqual(a, b) }) {
		if shows, err := s.showsAlike(ctx, needed); shows || err != nil {
			_, replaced := s.withCanonicalize(needed)
			return neededPasses{Pair: needed, minimal: true, folding: len(folds) > 0 && replaced != nil}, err
		}
	}
	return neededPasses{Pair: start, folding: len(folds) > 0}, nil
}

// showsAlike confirms shorter commands without shortcuts. The outputs in the result must also be what they print, unless they are garbage.
func (s subject) showsAlike(ctx context.Context, shorter pipeline.Pair) (bool, error) {
	seen, shows, err := s.Test.Try(ctx, s.Program.Text, shorter, s.diagnosis.Evidence)
	alike := func(now, before differential.Run) bool {
		return !now.Ran || !s.Tolerance.Differ(now.Stdout, before.Stdout)
	}
	garbage := seen.Variant.Sanitized.Status == sanitize.Faulty
	printsTheSame := alike(seen.Baseline, s.diagnosis.Baseline) && (garbage || alike(seen.Variant, s.diagnosis.Variant))
	return shows && (s.diagnosis.Varies || printsTheSame), err
}

func flagsOf(passes []pipeline.Pass) []string {
	flags := []string{}
	for _, pass := range passes {
		flags = append(flags, pass.String())
	}
	return flags
}

// upToCulprit returns the failing command with just the pass that fails if that will do,
// and else up to that pass, beside one that only reads the program.
func (s subject) upToCulprit(ctx context.Context) (pipeline.Pair, error) {
	d := s.diagnosis
	bad, end := d.BadCommand().Lowering(), d.Culprit.Index+1
	for _, command := range []pipeline.Command{bad.Slice(max(end-1, 0), end), bad.Slice(0, end)} {
		for i := range command.Stages { // with --verify-each=false it takes a later stage to notice invalid IR
			command.Stages[i].Args = slices.DeleteFunc(slices.Clone(command.Stages[i].Args), func(arg string) bool {
				return strings.Contains(arg, "verify-each")
			})
		}
		if len(command.Passes()) == len(bad.Passes()) && len(command.Stages) == len(bad.Stages) {
			break // as the result was confirmed
		}
		if _, shows, err := s.Test.Try(ctx, s.Program.Text, d.Alone(command), s.diagnosis.Evidence); shows || err != nil {
			return d.Alone(command), err
		}
	}
	return d.Alone(bad), nil
}

// withCanonicalize returns the commands with -canonicalize in place of the variant's extra passes, and those passes, or nil.
func (s subject) withCanonicalize(pair pipeline.Pair) (pipeline.Pair, []string) {
	places := pipeline.Extra(pair.Variant.Passes(), pair.Baseline.Passes())
	if len(places) == 0 || s.diagnosis.Compiling || s.diagnosis.Varies || pair.Baseline.OnlyReads() {
		return pair, nil
	}
	var replaced []string
	pair.Variant = pair.Variant.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
		if !slices.Contains(places, i) {
			return []pipeline.Pass{pass}
		}
		replaced = append(replaced, pass.String())
		if len(replaced) == 1 {
			return []pipeline.Pass{{Name: "canonicalize"}}
		}
		return nil
	})
	return pair, replaced
}
