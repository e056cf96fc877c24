package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/task"
)

// toolFlags say which tools run, and within what limits.
type toolFlags struct {
	MLIR    []string `name:"mlir" placeholder:"DIR" sep:"none" group:"Tools" help:"An install prefix or LLVM build directory; may repeat. Default: $$MLIR_PREFIX, PATH, the usual places."`
	Opt     string   `placeholder:"TOOL" group:"Tools" help:"A downstream project's tool in place of mlir-opt."`
	Runner  string   `placeholder:"TOOL" group:"Tools" help:"A downstream project's tool in place of mlir-runner."`
	Jobs    uint16   `short:"j" placeholder:"N" group:"Tools" help:"How much runs at once. Default: one job for each core."`
	Timeout duration `placeholder:"TIME" group:"Tools" help:"Limit for one run of a tool, as in 10 or 1m30s. Default: set from the first run."`
}

// bugFlags say what shows the bug.
type bugFlags struct {
	Flag       repeated       `placeholder:"PASS" group:"The bug" help:"The pass that makes the difference; may repeat. Alone, both pipelines are worked out."`
	Baseline   string         `placeholder:"COMMAND" group:"The bug" help:"The shell command without the pass."`
	Variant    string         `placeholder:"COMMAND" group:"The bug" help:"The shell command with the pass, or the only one."`
	Good       string         `placeholder:"DIR" group:"The bug" help:"A toolchain that gets it right. The baseline is the same pipeline on that one."`
	Diagnostic *regexp.Regexp `placeholder:"REGEX" group:"The bug" help:"The error to keep. Default: the input's, apart from names, types and numbers."`
	Seed       uint64         `placeholder:"N" group:"The function" help:"For the inputs that are generated."`
	Rtol       *float64       `placeholder:"X" group:"The bug" help:"Relative difference between numbers that does not count."`
	Atol       *float64       `placeholder:"X" group:"The bug" help:"Absolute difference between numbers that does not count."`
	Exact      bool           `group:"The bug" help:"Take no shortcuts: run the exact commands on every candidate."`
	Trust      bool           `group:"The bug" help:"Run a report's program unconfined, even if it has inline assembly, calls external functions or names files."`
}

// functionFlags say what to run in a program without a @main.
type functionFlags struct {
	Entry  string   `placeholder:"NAME" group:"The function" help:"The function to run. Default: @main, or else each that no other calls."`
	Inputs repeated `name:"input" placeholder:"VALUE" group:"The function" help:"One argument, as in 2x2xi32=1 2 3 4, 4xf32=0.5 or @x.npy; may repeat. Default: generated."`
}

func (f functionFlags) addTo(request *task.Request) error {
	request.Entry = strings.TrimPrefix(f.Entry, "@")
	for _, text := range f.Inputs {
		input, err := harness.ParseInput(text)
		if err != nil {
			return fmt.Errorf("--input %.40q: %w", text, err)
		}
		request.Inputs = append(request.Inputs, input)
	}
	return nil
}

// repeated is a flag that may be given many times, with values that start with a dash or hold commas.
type repeated []string

func (r *repeated) Decode(ctx *kong.DecodeContext) error {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return errors.New("a value is missing")
	}
	*r = append(*r, token.String())
	return nil
}

// duration is a time.Duration that also takes a bare number of seconds, as timeout(1) does.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		parsed, err = time.ParseDuration(string(text) + "s")
	}
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a time, such as 30 or 1m30s", text)
	}
	*d = duration(parsed)
	return nil
}

func (t toolFlags) options(ctx context.Context) (task.Options, error) {
	pool := toolchain.NewPool(int(t.Jobs))
	toolchains, err := compilers.FindToolchains(ctx, pool, t.MLIR)
	return task.Options{Pool: pool, Toolchains: toolchains, Opt: t.Opt, Runner: t.Runner, Timeout: time.Duration(t.Timeout)}, err
}

func (b bugFlags) options(ctx context.Context, tools toolFlags) (task.Options, error) {
	tolerance := output.Tolerance{Relative: *cmp.Or(b.Rtol, new(0.0)), Absolute: *cmp.Or(b.Atol, new(0.0))}
	if !(tolerance.Relative >= 0 && tolerance.Absolute >= 0) {
		return task.Options{}, errors.New("--rtol and --atol cannot be negative")
	}
	options, err := tools.options(ctx)
	if b.Rtol != nil || b.Atol != nil {
		options.Tolerance = &tolerance
	}
	options.Exact, options.Diagnostic = b.Exact, b.Diagnostic
	if err != nil || b.Good == "" {
		return options, err
	}
	good, err := compilers.FindToolchains(ctx, options.Pool, []string{b.Good})
	if err != nil {
		return options, fmt.Errorf("--good: %w", err)
	}
	options.Good = &good[0]
	return options, nil
}

// request returns the flags as a request for the program of that name, without its text.
func (b bugFlags) request(name string) (request task.Request, err error) {
	request.Name, request.Seed = name, b.Seed
	for _, text := range b.Flag {
		passes, err := pipeline.ParseFlags(text)
		if err != nil {
			return request, fmt.Errorf("--flag: %w", err)
		}
		request.Flags = append(request.Flags, passes...)
	}
	if b.Baseline != "" {
		if request.Baseline, err = compilers.Parse(b.Baseline, name); err != nil {
			return request, fmt.Errorf("--baseline: %w", err)
		}
	}
	if b.Variant != "" {
		if request.Variant, err = compilers.Parse(b.Variant, name); err != nil {
			return request, fmt.Errorf("--variant: %w", err)
		}
	}
	return request, nil
}
