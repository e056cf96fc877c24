package issue

import (
	"errors"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/source"
	"mlir-reduce-diff/reduce/task"
)

// Each reading costs some runs of the tools, so there are only so many: of a report, and of one choice of commands.
const (
	mostReadings      = 6
	mostReadingsOfOne = 4
)

var errNoCommand = errors.New("no mlir-opt command was found; name the pass with --flag, or give --baseline and --variant")

// readings returns the requests that a report may stand for, the likeliest first.
// Given has at most one of flags, a baseline and a variant.
func (d document) readings(given task.Request) ([]task.Request, error) {
	choices, err := d.choices(given)
	if err != nil {
		return nil, err
	}
	chosen := choices[0]
	all, err := chosen.readings(given, d, d.programOf(chosen))
	if err != nil || chosen.unambiguous() {
		return all, err
	}
	// What cannot be read, or is refused, is no reading.
	add := func(s sides, program string) {
		more, err := s.readings(given, d, program)
		if err == nil && len(all) < mostReadings && !slices.ContainsFunc(all, func(r task.Request) bool {
			return sameReading(r, more[0])
		}) {
			all = append(all, more[0])
		}
	}
	for _, s := range choices[1:min(len(choices), mostReadings)] {
		add(s, d.programOf(s))
	}
	inputs := d.inputs()
	for _, l := range inputs[:min(len(inputs), mostReadings)] {
		add(chosen, l.inPlace())
	}
	return all, nil
}

// choices returns the sides that a report may mean, the likeliest first. That one is empty if it has none.
func (d document) choices(given task.Request) ([]sides, error) {
	commands, err := d.commands()
	if err != nil && given.Variant.Empty() { // the user's own command overrides one that is refused
		return nil, err
	}
	chosen := choose(commands)
	switch {
	case len(given.Flags) > 0 || !given.Variant.Empty():
		return []sides{chosen}, nil
	case len(commands) > 0 || hasReproducer(source.BareCode(d.program(""))):
		return slices.Concat([]sides{chosen}, chosen.alternatives(commands), d.dumpedSides()), nil
	}
	implied, err := d.impliedSides()
	implied = append(d.dumpedSides(), implied...)
	if err == nil && len(implied) == 0 {
		err = errNoCommand
	}
	return implied, err
}

func (d document) programOf(s sides) string {
	if s.dumped != nil {
		return s.dumped.inPlace()
	}
	return d.program(s.variant.input)
}

func sameReading(a, b task.Request) bool {
	outline := func(r task.Request) string {
		return fmt.Sprintln(r.Baseline.Shell(""), ";", r.Variant.Shell(""), ";", r.Flags)
	}
	return a.Program == b.Program && outline(a) == outline(b)
}

// readings returns one or more requests for these sides and one program.
func (s sides) readings(r task.Request, doc document, listed string) ([]task.Request, error) {
	program, stored, err := takeReproducer(listed)
	if err != nil {
		return nil, err
	}
	if s, err = s.withStored(stored); err != nil {
		return nil, err
	}
	r.Program, r.Foreign = program, r.Baseline.Empty() && r.Variant.Empty()
	if r.Variant.Empty() && len(r.Flags) == 0 {
		r.Refusal = s.variant.refusal
	}
	switch {
	case len(r.Flags) > 0 || !r.Variant.Empty():
		return []task.Request{s.supplement(r)}, nil
	case s.variant.empty():
		return nil, errNoCommand
	case !r.Baseline.Empty() && !s.variant.runs() && !s.unambiguous() && !doc.complaint.failure():
		r.Flags = s.suspects()
	case !r.Baseline.Empty():
		r.Variant = s.variant.line
	case s.unambiguous() || s.variant.runs() && !s.baseline.empty():
		r = s.asWritten(r)
	case s.variant.runs():
		return s.fromOneRun(r, doc)
	default:
		return s.fromPrinting(r, doc.complaint), nil
	}
	return []task.Request{r}, nil
}

// supplement adds the report's lowering to the flags or the variant that the user gave.
func (s sides) supplement(r task.Request) task.Request {
	reference := s.baseline
	if reference.empty() {
		reference = s.variant
	}
	_, runs := r.Variant.Runner()
	switch {
	case !reference.runs():
	case len(r.Flags) > 0:
		return s.around(r, r.Flags)
	case runs || !r.Variant.Plain():
		r.Baseline = reference.line
	}
	return r
}

func (s sides) asWritten(r task.Request) task.Request {
	r.Baseline, r.Variant = s.baseline.line, s.variant.line
	if s.unambiguous() && s.baseline.release > 0 && s.variant.release > 0 {
		r.BaselineRelease, r.VariantRelease = s.baseline.release, s.variant.release
	}
	return r
}

// fromPrinting reads commands that only print IR. They may fail, or the search has to find a way to run what they print.
func (s sides) fromPrinting(r task.Request, c complaint) []task.Request {
	written := s.asWritten(r)
	r.Flags = s.suspects()
	switch {
	case len(r.Flags) == 0 || c.assertion || c.failure() && !entryPoint.MatchString(r.Program):
		return []task.Request{written}
	case c.failure():
		return []task.Request{written, r}
	}
	return []task.Request{r, written}
}

// fromOneRun reads a single command that runs the program: as it stands, and with each suspect taken out or put in.
func (s sides) fromOneRun(r task.Request, doc document) ([]task.Request, error) {
	passes := s.variant.line.Passes()
	shown := len(s.shown) > 0 && len(s.shown) < len(passes)
	aloneFirst := doc.complaint.failure() && !shown
	var likely, possible []task.Request
	if shown {
		likely = append(likely, s.around(r, s.shown))
	}
	for _, pass := range doc.namedAmong(passes) {
		likely = append(likely, s.around(r, []pipeline.Pass{pass}))
	}
	if len(likely) == 0 {
		// The command may be the one that works, and the report says what to add.
		additions, refusal := commandsFor(doc.quotedFlags())
		if refusal != nil && !aloneFirst {
			return nil, refusal
		}
		for _, c := range additions {
			likely = append(likely, s.around(r, c.line.Passes()))
		}
	}
	if len(likely) == 0 && doc.complaint.undefined {
		likely = append(likely, sides{baseline: s.variant, variant: s.variant}.asWritten(r))
	}
	for _, pass := range passes {
		if !lowering.Lowers(pass) && len(possible) < mostReadingsOfOne {
			possible = append(possible, s.around(r, []pipeline.Pass{pass}))
		}
	}
	place := min(len(likely), mostReadingsOfOne-1)
	if aloneFirst {
		place = 0
	}
	var all []task.Request
	for _, reading := range slices.Insert(append(likely, possible...), place, s.asWritten(r)) {
		if len(all) < mostReadingsOfOne && !slices.ContainsFunc(all, func(r task.Request) bool { return sameReading(r, reading) }) {
			all = append(all, reading)
		}
	}
	return all, nil
}
