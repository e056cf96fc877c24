// Package harness gives a function that has none a @main, which calls it on some
// sets of inputs and prints all that it returns or may write.
//
// Inputs are given or generated. A generated set is first run by the rules of the
// program's dialects, and dropped if the function is undefined on it or does not end.
package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
)

// Options say which inputs a function gets.
type Options struct {
	Inputs []Input // one for each argument; if there are none, they are generated
	Seed   uint64
	// Release is the MLIR release that printed the module. It may be 0.
	Release int
	// Lower, if not nil, serves for ops that have no rules.
	Lower Lowering
	// MayClear allows a change to a function whose results cannot be printed otherwise. See [Harness.Cleared].
	MayClear bool
}

// Lowering returns a program in the LLVM dialect in generic form, or "".
type Lowering func(ctx context.Context, program string) (string, error)

// UnfitError says why a function cannot be run.
type UnfitError struct{ Reason string }

func (e *UnfitError) Error() string { return e.Reason }

func unfitf(format string, args ...any) error { return &UnfitError{fmt.Sprintf(format, args...)} }

// Harness is a function with the sets of inputs that it is run on.
type Harness struct {
	// Dropped counts the generated sets on which the function is undefined or does not end.
	Dropped int
	// Fault is the first that a set was dropped for, or empty.
	Fault string
	// Cleared says that the function's new tensors and buffers are now filled with zeros, since it leaves some unwritten.
	Cleared bool

	*subject
	sets []set
}

// New returns the harness for an entry. If that cannot be run, the error is an [*UnfitError].
func New(ctx context.Context, entry Entry, opts Options) (Harness, error) {
	s, err := newSubject(entry)
	if err != nil {
		return Harness{}, err
	}
	h, failure, err := s.harness(ctx, opts)
	if opts.MayClear && ctx.Err() == nil && s.readsUnwritten(failure) {
		s.clear()
		h, _, err = s.harness(ctx, opts)
		h.Cleared = true
	}
	return h, err
}

// harness returns the subject with its inputs and, if it is defined on none, a run that shows why.
func (s *subject) harness(ctx context.Context, opts Options) (Harness, trial, error) {
	g := &generator{subject: s, numbers: newNumbers(s.ops, opts.Seed), Options: opts}
	if len(opts.Inputs) == 0 {
		return g.generate(ctx)
	}
	given, err := s.given(opts.Inputs)
	if err != nil {
		return Harness{}, trial{}, err
	}
	return Harness{subject: s, sets: []set{given}}, g.try(ctx, given), nil
}

// Sets returns how many sets of inputs there are.
func (h Harness) Sets() int { return len(h.sets) }

// HasInputs reports whether the function has arguments.
func (h Harness) HasInputs() bool { return len(h.parameters) > 0 }

// PrintsFloats reports whether [Form.Bits] shows more than [Form.Digits].
func (h Harness) PrintsFloats() bool {
	return h.Program(Form{Plain: true, Digits: true}) != h.Program(Form{Plain: true, Bits: true})
}

// Only returns the harness with one of its sets.
func (h Harness) Only(set int) Harness {
	h.sets = h.sets[set : set+1]
	return h
}

// Tamest returns the harness with only its first sets, whose numbers are the least likely to do harm.
func (h Harness) Tamest() Harness {
	h.sets = h.sets[:min(len(h.sets), 3)]
	return h
}

// Surviving returns the harness without the sets on which a lowering of it has undefined behaviour.
func (h Harness) Surviving(ctx context.Context, form Form, lower Lowering) (Harness, error) {
	results, err := h.Interpret(ctx, form, lower)
	var sets []set
	for i, result := range results {
		if result.Status != sanitize.Faulty {
			sets = append(sets, h.sets[i])
		}
	}
	h.sets = sets
	return h, err
}

// Form is a way of writing a harness.
type Form struct {
	// Plain passes the first set as constants, which is shorter. Otherwise the inputs are
	// read from globals that may change, so no pass can know them, even after inlining.
	Plain bool
	// Digits prints floats as the runner does, to six digits, and Bits as integers. One of them must be set.
	Digits, Bits bool
}

// Program returns the function with its @main, in generic form.
func (h Harness) Program(form Form) string { return h.module(h.sets, form).String() }

// setEnd is printed after each of several sets.
const setEnd = "end of set\n"

// Differing returns the sets for which two outputs of a harness differ.
func (h Harness) Differing(a, b string, differ func(a, b string) bool) []int {
	var sets []int
	first, second := strings.Split(a, setEnd), strings.Split(b, setEnd)
	for i := range min(len(first), len(second), len(h.sets)) {
		if differ(first[i], second[i]) {
			sets = append(sets, i)
		}
	}
	return sets
}

// Unfinished returns the set in which an output of a harness breaks off.
func (h Harness) Unfinished(output string) int {
	return min(strings.Count(output, setEnd), len(h.sets)-1)
}

// Interpret lowers the harness once, and runs each set on its own. Where that cannot be done, the results are unknown.
func (h Harness) Interpret(ctx context.Context, form Form, lower Lowering) ([]sanitize.Result, error) {
	w, results := h.newWriter(form), make([]sanitize.Result, len(h.sets))
	run, entries := w.runSet(h.sets), make([]string, len(h.sets))
	for k := range h.sets {
		entries[k] = w.freshName(fmt.Sprint("set", k))
		body := w.function(entries[k])
		body.call(run, body.index(k))
		body.add("func.return", nil)
	}
	lowered, err := lower(ctx, w.finish().String())
	if lowered == "" {
		return results, err
	}
	m, err := mlirtext.Parse("the lowered program", lowered)
	if err != nil {
		return results, err
	}
	m.Normalize()
	for k, entry := range entries {
		results[k] = sanitize.Run(ctx, m, sanitize.Options{Entry: entry, MaxSteps: 10 * stepsOfOne})
	}
	return results, ctx.Err()
}

const entryName = "main"

// module returns the subject with a @main for some sets.
func (s *subject) module(sets []set, form Form) *mlirtext.Module {
	w := s.newWriter(form)
	body := w.function(entryName)
	if form.Plain {
		w.call(body, sets[0].constants(w, body, s.parameters))
	} else if run := w.runSet(sets); len(sets) == 1 {
		body.call(run, body.index(0))
	} else {
		body.loop(body.index(len(sets)), nil, func(b block, k *value, _ []*value) []*value {
			b.call(run, k)
			b.add("vector.print", nil).SetAttr("stringLiteral", mlirtext.Quote(setEnd))
			return nil
		})
	}
	body.add("func.return", nil)
	return w.finish()
}

// runSet adds a function that runs the set of a number, and returns its name.
func (w *writer) runSet(sets []set) string {
	name := w.freshName("run_set")
	body := w.function(name, "index")
	arguments := make([]*value, len(w.parameters))
	for i, p := range w.parameters {
		column := make([]argument, len(sets))
		for k, set := range sets {
			column[k] = set[i]
		}
		arguments[i] = p.fromTable(w, body, body.Args[0], column)
	}
	w.call(body, arguments)
	body.add("func.return", nil)
	return name
}

// call calls the function, and prints its results and then the buffers that it may have written.
func (w *writer) call(b block, arguments []*value) {
	results := b.add("func.call", arguments, w.results...).SetAttr("callee", mlirtext.SymbolRef(w.name)).Results
	for _, v := range results {
		w.print(b, v)
	}
	for i, v := range arguments {
		if slices.Contains(w.written, i) {
			w.print(b, v)
		}
	}
}
