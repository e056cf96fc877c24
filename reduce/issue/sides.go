package issue

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/task"
)

// sides are the commands that show a report's bug. A single command is the variant.
type sides struct {
	baseline, variant command
	// shown are the passes of commands that only print IR, beside one that runs the program.
	shown []pipeline.Pass
	// dumped, if not nil, is the IR that the variant's pass is shown to be given.
	dumped *listing
}

// choose picks the first command that runs the program, or else the first of
// all, and the one that differs least from it.
func choose(commands []command) sides {
	marked := func(mark string) (found command) {
		if i := slices.IndexFunc(commands, func(c command) bool { return c.mark == mark }); i >= 0 {
			found = commands[i]
		}
		return found
	}
	if variant := marked(VariantMark); !variant.empty() {
		return sides{baseline: marked(BaselineMark), variant: variant}
	}
	candidates := commands
	for _, better := range []func(command) bool{
		func(c command) bool { return c.line.Lowering().Plain() }, command.runs, func(c command) bool { return c.runs() || c.input != "" },
	} {
		if slices.ContainsFunc(candidates, better) {
			candidates = slices.DeleteFunc(slices.Clone(candidates), func(c command) bool { return !better(c) })
		}
	}
	if len(candidates) == 0 {
		return sides{}
	}
	first := candidates[0]
	others := slices.DeleteFunc(slices.Clone(candidates), func(c command) bool {
		return c.line.Shell("") == first.line.Shell("") || !c.runs() && c.input != first.input
	})
	if len(others) > 0 {
		return order(first, slices.MinFunc(others, func(a, b command) int { return distance(first, a) - distance(first, b) }))
	}
	single := sides{variant: first}
	for _, c := range commands {
		if first.runs() && !c.runs() {
			single.shown = append(single.shown, c.line.Passes()...)
		}
	}
	return single
}

// alternatives returns the sides that the commands besides the chosen ones make.
func (s sides) alternatives(commands []command) []sides {
	var all []sides
	for _, c := range commands {
		chosen := c.source == s.baseline.source || c.source == s.variant.source
		switch {
		case !c.line.Lowering().Plain(), c.replays, chosen && (c.runs() || s.baseline.empty()):
		case c.runs() && s.baseline.runs() && c.input == s.baseline.input:
			all = append(all, order(s.baseline, c))
		default:
			all = append(all, sides{variant: c})
		}
	}
	return all
}

// unambiguous reports whether the sides come from a reproducer or from a report of ours, which mean one thing only.
func (s sides) unambiguous() bool { return s.variant.mark == VariantMark }

// extra returns the passes that a has and b has not.
func extra(a, b command) []pipeline.Pass {
	passes := a.line.Passes()
	var found []pipeline.Pass
	for _, i := range pipeline.Extra(passes, b.line.Passes()) {
		found = append(found, passes[i])
	}
	return found
}

func distance(a, b command) int {
	count := len(extra(a, b)) + len(extra(b, a))
	if a.input != b.input {
		count += 2 * mostPasses
	}
	return count
}

var (
	saysBaseline = regexp.MustCompile(`(?i)\b(without|w/o|baseline|correct|expected|good|works|reference|disabled|unoptimi[sz]ed)\b`)
	saysVariant  = regexp.MustCompile(`(?i)\b(with|variant|wrong|incorrect|actual|bad|buggy|fails|enabled|optimi[sz]ed)\b`)
)

// order makes the command that only adds passes or options the variant. Otherwise the headings decide.
func order(a, b command) sides {
	leaning := func(c command) int {
		lines := strings.Split(c.label, "\n")
		for _, line := range slices.Backward(lines) {
			if lean := len(saysVariant.FindAllString(line, -1)) - 2*len(saysBaseline.FindAllString(line, -1)); lean != 0 {
				return max(-1, min(lean, 1))
			}
		}
		return 0
	}
	inA, inB := len(extra(a, b)), len(extra(b, a))
	swap := inA > inB
	switch oneAdds := (inA == 0) != (inB == 0); {
	case oneAdds:
	case leaning(a) != leaning(b):
		swap = leaning(a) > leaning(b)
	case inA == inB:
		swap = len(a.line.Shell("")) > len(b.line.Shell(""))
	}
	if swap {
		a, b = b, a
	}
	return sides{baseline: a, variant: b}
}

// withStored puts a reproducer's pipeline, which may be empty, where the commands ask for it or where there are none.
func (s sides) withStored(stored pipeline.Command) (sides, error) {
	if s.variant.empty() {
		s.variant = command{line: stored, mark: VariantMark}
	}
	for _, c := range []*command{&s.baseline, &s.variant} {
		if !c.replays {
			continue
		}
		if stored.Empty() {
			return s, errors.New("a command has --run-reproducer, but the program has no stored pipeline; " +
				"give the passes with --flag or --variant")
		}
		first := stored.Stages[0]
		first.Args = slices.Concat(first.Args, slices.DeleteFunc(slices.Clone(c.line.Stages[0].Args), func(arg string) bool {
			return slices.Contains(first.Args, arg)
		}))
		c.line.Stages, c.mark = slices.Concat([]pipeline.Stage{first}, c.line.Stages), VariantMark
	}
	return s, nil
}

// suspects returns the passes of mlir-opt that only the variant has.
func (s sides) suspects() []pipeline.Pass {
	return extra(command{line: s.variant.line.WithoutTranslation()}, s.baseline)
}

// around returns the request that compares a report's lowering with and without some passes.
func (s sides) around(r task.Request, passes []pipeline.Pass) task.Request {
	among := func(list []pipeline.Pass) func(pipeline.Pass) bool {
		return func(p pipeline.Pass) bool {
			return slices.ContainsFunc(list, func(q pipeline.Pass) bool {
				return p.Name == q.Name && (p.Options == "" || q.Options == "" || p.Same(q))
			})
		}
	}
	suspects := s.suspects()
	present := !slices.ContainsFunc(passes, func(p pipeline.Pass) bool { return !among(suspects)(p) })
	switch {
	case !present && s.baseline.empty():
		r.Baseline, r.Flags = s.variant.line, passes
	case !present:
		r.Baseline, r.Flags = s.baseline.line, passes
	default:
		places := pipeline.Extra(s.variant.line.Passes(), s.baseline.line.Passes())
		r.Variant, r.Flags = s.variant.line, nil
		r.Baseline = r.Variant.Replace(func(i int, p pipeline.Pass) []pipeline.Pass {
			if slices.Contains(places, i) && among(passes)(p) {
				return nil
			}
			return []pipeline.Pass{p}
		})
	}
	return r
}
