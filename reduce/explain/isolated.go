package explain

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/internal/outline"
	"mlir-reduce-diff/reduce/internal/rewrite"
)

// Isolated is wrong code in the form in which a maintainer works on it: one function, and one pass.
//
// Its witness is a run as written of the rest of the program, which calls the function before and after the pass.
type Isolated struct {
	// Function is the name of the one at fault. Before has it with all that it needs.
	Function string `json:"function"`
	// Command is portable, and turns Before, as [PassInput], into After.
	Command string `json:"command"`
	Before  string `json:"before"`
	After   string `json:"after"`
	// Arguments are those on which After does something else. Before then returns Results, and After WrongResults.
	// Each is an attribute, or is empty if it is not known.
	Arguments    []string `json:"arguments,omitempty"`
	Results      []string `json:"results,omitempty"`
	WrongResults []string `json:"wrong_results,omitempty"`
	// Right, if not empty, is what the pass might rightly make.
	// It is what RightRelease makes, or if that is 0, After with the right constants.
	Right        string `json:"right,omitempty"`
	RightRelease int    `json:"right_release,omitempty"`
}

// PassInput is the name of the file that holds what the pass at fault is given.
const PassInput = "before.mlir"

// A program that has not been reduced gets only so much work.
const (
	mostIsolatedBytes = 64 << 10
	mostOutlineTrials = 60
)

// isolation is the search for the smallest function that one pass gets wrong.
type isolation struct {
	subject
	pass pipeline.Command
	name string // for the function
	// right is the run as written of the program that the pass is given.
	right  outcome.Outcome
	trials int
}

// wrongFunction is a function that the pass gets wrong, in the program that shows it.
type wrongFunction struct{ before, after outline.Outlined }

// isolate returns nil unless a run as written has shown the change to be wrong.
func (s subject) isolate(ctx context.Context, needed pipeline.Pair, change *rewrite.Change) (*Isolated, error) {
	if !s.Options.Thorough || change == nil || !change.AsWritten || change.Scheduled {
		return nil, nil
	}
	pass, given, err := s.passAndInput(ctx, needed, *change)
	m, malformed := mlirtext.Parse("", given)
	if err != nil || malformed != nil || abbrev.Len(given) > mostIsolatedBytes || strings.Contains(given, "dense_resource") {
		return nil, err
	}
	m.Normalize()
	search := &isolation{subject: s, pass: pass, name: notInName.ReplaceAllString(cmp.Or(change.Op, change.Pass.Name), "_")}
	if search.right, err = search.asWritten(ctx, given); err != nil || !search.right.Succeeded() {
		return nil, err
	}
	found, err := search.smallest(ctx, outline.Plans(m))
	if found == nil || err != nil {
		return nil, err
	}
	return search.describe(ctx, *found)
}

var notInName = regexp.MustCompile(`\W+`)

// passAndInput returns a command of only the pass at fault, and what that is given in generic form.
func (s subject) passAndInput(ctx context.Context, needed pipeline.Pair, change rewrite.Change) (pipeline.Command, string, error) {
	command := commandOf(needed, change).Lowering()
	if change.OutOfOrder || command.Passes()[change.Place].Name != change.Pass.Name {
		return pipeline.Of(s.diagnosis.Opt().With([]pipeline.Pass{change.Pass})...), change.Given(), nil
	}
	pass := command.Slice(change.Place, change.Place+1)
	if change.Place == 0 {
		return pass, s.Program.Generic, nil
	}
	given, err := s.through(ctx, command.Slice(0, change.Place).Printing(genericForm), s.Program.Text)
	return pass, given, err
}

const (
	genericForm = "--mlir-print-op-generic"
	// LocalScope has a tool print maps and the like where they are used, and not as aliases.
	LocalScope = "--mlir-print-local-scope"
)

func (s *isolation) asWritten(ctx context.Context, generic string) (outcome.Outcome, error) {
	return side.Evaluate(ctx, side.Machine{Pool: s.Options.Pool, Rules: s.diagnosis.Rules()}, generic)
}

// keepsMeaning reports whether a program does what the one that the pass is given does.
func (s *isolation) keepsMeaning(ctx context.Context, o outline.Outlined) (bool, error) {
	seen, err := s.asWritten(ctx, o.Program())
	return seen.Succeeded() && !seen.Garbage && !symptom.Shows(symptom.Miscompiled(s.Tolerance), s.right, seen), err
}

// try returns nil unless the program is right with the function as it is, and wrong with what the pass makes of it.
func (s *isolation) try(ctx context.Context, before outline.Outlined) (*wrongFunction, error) {
	function, standsAlone := before.Function()
	if same, err := s.keepsMeaning(ctx, before); !same || !standsAlone {
		return nil, err
	}
	s.trials++
	made, err := s.through(ctx, s.pass.Printing(genericForm), function)
	after, callable := before.Calling(made)
	if !callable {
		return nil, err
	}
	seen, err := s.asWritten(ctx, after.Program())
	if !seen.Ran || !symptom.Shows(symptom.Miscompiled(s.Tolerance), s.right, seen) {
		return nil, err
	}
	return &wrongFunction{before, after}, err
}

// smallest returns the shortest function that any plan leads to, or nil.
func (s *isolation) smallest(ctx context.Context, plans []outline.Plan) (best *wrongFunction, err error) {
	length := func(m *wrongFunction) int {
		function, _ := m.before.Function()
		return len(function)
	}
	for _, plan := range plans {
		found, err := s.shrink(ctx, plan)
		if err != nil {
			return nil, err
		}
		if found != nil && (best == nil || length(found) < length(best)) {
			best = found
		}
	}
	return best, nil
}

// shrink moves one op after another out of the function, as long as the pass still gets that wrong.
func (s *isolation) shrink(ctx context.Context, plan outline.Plan) (*wrongFunction, error) {
	name := plan.FreeName(s.name)
	best, err := s.try(ctx, plan.Outline(name))
	var tried []outline.Move
	for best != nil && err == nil && s.trials < mostOutlineTrials {
		untried := slices.DeleteFunc(plan.Moves(), func(move outline.Move) bool { return slices.Contains(tried, move) })
		if len(untried) == 0 {
			break
		}
		tried = append(tried, untried[0])
		smaller := plan.With(untried[0])
		var found *wrongFunction
		if found, err = s.try(ctx, smaller.Outline(name)); found != nil {
			best, plan = found, smaller
		}
	}
	return best, err
}

func (s *isolation) describe(ctx context.Context, m wrongFunction) (*Isolated, error) {
	m, right, release, err := s.withRightIR(ctx, m)
	if err != nil {
		return nil, err
	}
	values, wrong := m.before.Observe(ctx, s.diagnosis.Rules()), m.after.Observe(ctx, s.diagnosis.Rules())
	if right == "" {
		right, _ = m.after.Returning(values.Results)
	}
	found := Isolated{
		Function: m.before.Name(), RightRelease: release,
		Arguments: values.Arguments, Results: values.Results, WrongResults: wrong.Results,
	}
	function, _ := m.before.Function()
	if found.Before, err = s.forReading(ctx, pipeline.Of(s.diagnosis.Opt()), function); err != nil {
		return nil, err
	}
	// What is shown must be what the command prints for the very text that is shown.
	if found.After, err = s.forReading(ctx, s.pass, found.Before); err != nil || found.Before == "" || found.After == "" {
		return nil, err
	}
	if right != "" {
		found.Right, err = s.forReading(ctx, pipeline.Of(s.diagnosis.Opt()), right)
	}
	command := s.pass
	if aliased.MatchString(found.After + found.Right) {
		command = command.Printing(LocalScope)
	}
	found.Command = localpath.Command(command, PassInput)
	return &found, err
}

// aliased matches the attributes for which a tool would print an alias.
var aliased = regexp.MustCompile(`affine_(map|set)<|#sparse_tensor\.encoding`)

// forReading returns what a command makes of a program, without the module around it.
func (s subject) forReading(ctx context.Context, command pipeline.Command, program string) (string, error) {
	text, err := s.through(ctx, command.Printing(LocalScope), program)
	return WithoutModule(text), err
}

// WithoutModule returns IR as a tool prints it, without the plain module around it, which a tool adds again.
func WithoutModule(text string) string {
	parts := plainModule.FindStringSubmatch(text)
	if parts == nil || strings.HasPrefix(parts[2], "  module") {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(parts[2]) {
		out.WriteString(strings.TrimPrefix(line, "  "))
	}
	return parts[1] + out.String()
}

// plainModule has the aliases before a module, and the lines in it.
var plainModule = regexp.MustCompile(`^((?:[#!].*\n)*)module \{\n((?:  .*\n)+)\}\n$`)
