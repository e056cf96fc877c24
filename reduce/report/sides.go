package report

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/finding"
)

// sides are the commands that show a report's bug. A single command is the variant.
type sides struct {
	baseline, variant command
	// shown are the passes of commands that only print IR, beside one that runs the program.
	shown []pipeline.Pass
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
	if variant := marked(variantMark); !variant.empty() {
		return sides{baseline: marked(baselineMark), variant: variant}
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
	saysCrash    = regexp.MustCompile(`(?i)\b(crash|seg(mentation )?fault|stack dump|assertion|abort|SIG[A-Z]{3,4}\b|hangs?\b|core dumped|LLVM ERROR|unreachable exec)`)
	saysWrong    = regexp.MustCompile(`(?i)\b(miscompil|(wrong|incorrect|inconsistent|different) (code|result|output|value|answer|number))`)
	saysUB       = regexp.MustCompile(`(?i)\bundefined behaviou?r`)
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
func (s sides) withStored(stored pipeline.Line) (sides, error) {
	if s.variant.empty() {
		s.variant = command{line: stored, mark: variantMark}
	}
	for _, c := range []*command{&s.baseline, &s.variant} {
		if !c.replays {
			continue
		}
		if stored.Empty() {
			return s, errors.New("a command has --run-reproducer, but the program has no stored pipeline; give the passes with --flag or --variant")
		}
		first := stored.Stages[0]
		first.Args = slices.Concat(first.Args, slices.DeleteFunc(slices.Clone(c.line.Stages[0].Args), func(arg string) bool { return slices.Contains(first.Args, arg) }))
		c.line.Stages, c.mark = slices.Concat([]pipeline.Stage{first}, c.line.Stages), variantMark
	}
	return s, nil
}

// request completes what the user gave, which is at most one of flags, a baseline and a variant.
func (s sides) request(r finding.Request, doc document) (finding.Request, error) {
	crash := s.variant.mark == variantMark || saysCrash.MatchString(doc.remarks) && !saysWrong.MatchString(doc.remarks)
	reference := s.baseline
	if reference.empty() {
		reference = s.variant
	}
	switch {
	case len(r.Flags) > 0:
		if reference.runs() {
			return s.around(r, r.Flags), nil
		}
	case !r.Variant.Empty():
		if _, runs := r.Variant.Runner(); reference.runs() && (runs || !r.Variant.Plain()) {
			r.Baseline = reference.line
		}
	case s.variant.empty():
		return r, errors.New("no mlir-opt command was found; name the pass with --flag, or give --baseline and --variant")
	case !r.Baseline.Empty() && !s.variant.runs() && !crash:
		r.Flags = s.suspects()
	case !r.Baseline.Empty():
		r.Variant = s.variant.line
	case !s.variant.runs() && !crash && entryPoint.MatchString(r.Program) && len(s.suspects()) > 0:
		// The commands only show IR, so the search has to find a way to run it.
		r.Flags = s.suspects()
	case !s.baseline.empty() || !s.variant.runs() || crash && len(s.shown) == 0:
		r.Baseline, r.Variant = s.baseline.line, s.variant.line
	default:
		return s.fromOneRun(r, doc)
	}
	return r, nil
}

func (s sides) suspects() []pipeline.Pass { return extra(s.variant, s.baseline) }

// around returns the request that compares a report's lowering with and without some passes.
func (s sides) around(r finding.Request, passes []pipeline.Pass) finding.Request {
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

var flagInText = regexp.MustCompile("(?:^|[\\s`(\"'*])--?([a-z][a-z0-9]+(?:-[a-z0-9]+)*)")

// fromOneRun finds the other side for a single command that runs the program, from the pass that the report names.
func (s sides) fromOneRun(r finding.Request, doc document) (finding.Request, error) {
	if len(s.shown) > 0 && len(s.shown) < len(s.variant.line.Passes()) {
		return s.around(r, s.shown), nil
	}
	names := slices.Clone(doc.mentions)
	for _, match := range flagInText.FindAllStringSubmatch(doc.remarks, -1) {
		names = append(names, match[1])
	}
	var named []pipeline.Pass
	for _, pass := range s.variant.line.Passes() {
		if slices.Contains(names, pass.Name) && !slices.ContainsFunc(named, pass.Same) {
			named = append(named, pass)
		}
	}
	if len(named) == 0 {
		// The command may be the one that works, and the report says what to add.
		for _, mention := range doc.mentions {
			line, err := pipeline.ParsePlain("mlir-opt " + mention)
			if err != nil || !strings.HasPrefix(mention, "-") || !flagInText.MatchString(mention) || notANumber.MatchString(mention) {
				continue
			}
			if line, _, err = vetLine(line); err != nil {
				return r, refusedCommand(mention, err)
			}
			for _, pass := range line.Passes() {
				if runnerOptions[pass.Name] == nil && !slices.ContainsFunc(named, pass.Same) && len(named) < mostPieces {
					named = append(named, pass)
				}
			}
		}
	}
	const advice = "name the pass with --flag, give the other command with --baseline, or, if it crashes, give this one with --variant"
	switch {
	case len(named) == 1:
		return s.around(r, named), nil
	case len(named) > 1:
		return r, fmt.Errorf("the report has one command that runs the program, and speaks of both %s and %s; %s", named[0], named[1], advice)
	case saysUB.MatchString(doc.remarks):
		r.Baseline, r.Variant = s.variant.line, s.variant.line
		return r, nil
	}
	return r, errors.New("the report has one command that runs the program, and does not say which pass is at fault; " + advice)
}
