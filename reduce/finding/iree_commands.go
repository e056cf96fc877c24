package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/internal/iree"
)

// forIREE returns the state as it is unless the request is for IREE. Then it has commands that print all their results, and IREE's tolerance unless the user has given one.
func forIREE(ctx context.Context, s state) (_ state, err error) {
	r := s.request
	if opt := ireeOpt(s.options); opt != "" && r.Variant.Empty() && r.Baseline.Empty() && len(r.Script) == 0 {
		if s, err = withIREECommands(ctx, s, opt); err != nil {
			return s, err
		}
	}
	if !iree.Compiles(s.request.Variant) {
		return s, nil
	}
	if s.options.Good != nil && !r.Foreign && !r.Baseline.Empty() {
		return s, errors.New("--good makes the baseline, so it does not go with --baseline")
	}
	readings := append([]Request{s.request}, s.request.Otherwise...)
	for i := range readings {
		if readings[i], err = ireeReading(readings[i], s.options); err != nil {
			return s, err
		}
	}
	s.request, s.options.Good, s.options.Tolerance = readings[0], nil, cmp.Or(s.options.Tolerance, iree.Tolerance)
	s.request.Otherwise, s.request.Program = readings[1:], r.Program
	return s, nil
}

func ireeReading(r Request, o Options) (Request, error) {
	if r.Foreign {
		opt, _ := lookPath(cmp.Or(ireeOpt(o), "iree-opt"))
		if opt == "" {
			return r, errors.New("the report's commands are IREE's; name a release with --mlir DIR, which scripts/get-iree installs")
		}
		r.Baseline, r.Variant = iree.On(r.Baseline, opt), iree.On(r.Variant, opt)
	}
	r.Foreign, r.Baseline, r.Variant = false, iree.Printing(r.Baseline), iree.Printing(r.Variant)
	if o.Good != nil {
		r.Baseline = iree.On(r.Variant, o.Good.Opt)
	}
	return r, nil
}

// ireeOpt returns the path of iree-opt if that is the first toolchain's tool, or "".
func ireeOpt(o Options) string {
	opt, _ := lookPath(o.Opt)
	if o.Opt == "" && len(o.Toolchains) > 0 {
		opt = o.Toolchains[0].Opt
	}
	if filepath.Base(opt) != "iree-opt" {
		return ""
	}
	return opt
}

// withIREECommands works out the commands, with the request's flags as those of iree-compile.
func withIREECommands(ctx context.Context, s state, opt string) (state, error) {
	r := &s.request
	call, err := callFor(ctx, s, opt)
	if err != nil {
		return s, err
	}
	var flags []string
	for _, flag := range r.Flags {
		flags = append(flags, "-"+flag.String())
	}
	if len(r.Inputs) == 0 && len(call.Inputs) > 0 {
		s = s.noting(fmt.Sprintf("@%s was run on one set of inputs, from --seed=%d.", call.Function, r.Seed))
	}
	r.Flags, r.Entry, r.Inputs = nil, "", nil
	if r.Variant, err = iree.Command(opt, flags, call); err == nil && len(flags) > 0 {
		r.Baseline, err = iree.Command(opt, nil, call)
	}
	return s, err
}

// callFor returns the function to run, with the request's inputs or generated ones.
func callFor(ctx context.Context, s state, opt string) (iree.Call, error) {
	r := s.request
	reader := pipeline.Stage{Tool: opt}
	generic, err := reader.Generic(ctx, s.options.Pool, r.Program, s.options.Timeout)
	if err != nil {
		return iree.Call{}, err
	}
	m, err := mlirtext.Parse(r.Name, generic)
	if generic == "" || err != nil {
		outcome, err := pipeline.Line{Stages: []pipeline.Stage{reader}}.Run(ctx, s.options.Pool, r.Program, pipeline.Conditions{Label: "set-up"})
		return iree.Call{}, cmp.Or(err, fmt.Errorf("IREE does not accept the program: %s", withInputName(outcome.Failure(), r.Name)))
	}
	entries := harness.Entries(m, r.Entry)
	if len(entries) != 1 {
		return iree.Call{}, fmt.Errorf("%s has %d functions that could be run; name one with --entry", r.Name, len(entries))
	}
	call := iree.Call{Function: entries[0].Name()}
	types, _, _ := mlirtext.Type(m.Symbols()[call.Function].Attr("function_type")).Function()
	for _, input := range r.Inputs {
		call.Inputs = append(call.Inputs, input.String())
	}
	if len(r.Inputs) == 0 && len(types) > 0 {
		call.Inputs, err = generatedInputs(ctx, entries[0], r.Seed)
	}
	for i, t := range types[:min(len(types), len(call.Inputs))] {
		call.Inputs[i] = iree.Spelled(call.Inputs[i], t)
	}
	return call, err
}

func generatedInputs(ctx context.Context, entry harness.Entry, seed uint64) ([]string, error) {
	const longest = 16 << 10 // of a command line
	h, err := harness.New(ctx, entry, harness.Options{Seed: seed})
	if err != nil {
		return nil, fmt.Errorf("@%s cannot be run: %w; give its arguments with --input", entry.Name(), err)
	}
	m, err := mlirtext.Parse("", h.Program(harness.Form{Plain: true, Digits: true}))
	if err != nil {
		return nil, err
	}
	_, inputs, ok := harness.Bare(m)
	if !ok || len(strings.Join(inputs, " ")) > longest {
		return nil, fmt.Errorf("the arguments of @%s do not fit on a command line; give them with --input, as in @x.npy", entry.Name())
	}
	return inputs, nil
}
