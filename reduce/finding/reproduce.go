package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

var errNoToolchain = errors.New("no MLIR toolchain was found: name an install prefix or build folder with --mlir, or put mlir-opt on PATH")

// Reproduce replays a request and judges it. If it does not reproduce, that is
// the verdict; an error is a fault in the request, the input or the toolchain.
func Reproduce(ctx context.Context, request Request, options Options) (*Finding, error) {
	request.Program = withPlainSpaces(request.Program)
	_, unknownPass := selectPasses(nil, options)
	if err := cmp.Or(checkInput(request.Name, request.Program), request.validate(), unknownPass); err != nil {
		return nil, err
	}
	blank := Finding{
		Result:  Result{Version: ResultVersion, Verdict: interestingness.NotReproduced, Input: request.Name, Program: request.Program},
		request: request, options: options, started: time.Now(),
	}
	f := &blank
	var err error
	if len(request.Script) > 0 {
		err = f.tryScript(ctx)
	} else {
		f, err = tryToolchains(ctx, blank)
	}
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(f.Program, bytecodeMagic) {
		if f.Program = f.generic; f.generic == "" && f.Reproduced() {
			return nil, fmt.Errorf("%s is bytecode that the toolchain cannot print as text", request.Name)
		}
	}
	f.Before = sizeOf(request.Program, f.generic)
	f.stamp()
	return f, nil
}

// candidates returns the toolchains to try: the one that the lines name, or else all.
func (o Options) candidates(ctx context.Context, request Request) ([]toolchain.Toolchain, error) {
	all := slices.Clone(o.Toolchains)
	opt, err := lookPath(o.Opt)
	if err != nil {
		return nil, fmt.Errorf("--opt: %w", err)
	}
	runner, err := lookPath(o.Runner)
	if err != nil {
		return nil, fmt.Errorf("--runner: %w", err)
	}
	if !request.Foreign {
		opt = cmp.Or(opt, request.Variant.Opt(), request.Baseline.Opt())
	}
	if opt != "" {
		named := toolchain.Of(ctx, o.Pool, opt)
		// What it lacks comes from another toolchain, of its release if there is one.
		if donor := slices.IndexFunc(all, func(t toolchain.Toolchain) bool { return t.Release == named.Release }); len(all) > 0 {
			named = named.Completed(all[max(donor, 0)])
		}
		all = []toolchain.Toolchain{named}
	}
	for i := range all {
		all[i].Runner = cmp.Or(runner, all[i].Runner)
	}
	return all, nil
}

func lookPath(tool string) (string, error) {
	if tool == "" {
		return "", nil
	}
	path, err := exec.LookPath(tool)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// tryToolchains returns the finding on the first toolchain that reproduces it,
// or else on the first that at least reads the program.
func tryToolchains(ctx context.Context, blank Finding) (*Finding, error) {
	toolchains, err := blank.options.candidates(ctx, blank.request)
	if err != nil {
		return nil, err
	}
	if len(toolchains) == 0 {
		if blank.request.Foreign || len(blank.request.Flags) > 0 && blank.request.Baseline.Empty() {
			return nil, errNoToolchain
		}
		toolchains = []toolchain.Toolchain{{}} // the lines may find their tools by themselves
	}
	tried := make([]*Finding, len(toolchains))
	var chosen *Finding
	// A flag mostly matters at the first place where it changes anything, so
	// every toolchain gets that far before any is searched to the end.
	for _, hasty := range []bool{len(toolchains) > 1, false} {
		for i, t := range toolchains {
			if chosen != nil || tried[i] != nil && !tried[i].hasty {
				continue
			}
			f := blank
			f.toolchain, f.Release, f.Opt = t, t.Release, t.Opt
			if err := f.tryLines(ctx, hasty); err != nil {
				if t.Opt == "" && errors.Is(err, exec.ErrNotFound) {
					err = errNoToolchain
				}
				return nil, err
			}
			if tried[i] = &f; f.Reproduced() {
				chosen = &f
			}
		}
	}
	tried = slices.DeleteFunc(tried, func(f *Finding) bool { return f == nil || f.hasty })
	if chosen == nil {
		chosen = tried[max(0, slices.IndexFunc(tried, func(f *Finding) bool { return f.generic != "" }))]
	}
	for _, other := range tried {
		if other != chosen {
			reason, _, _ := strings.Cut(other.Reason, "\n")
			chosen.note(fmt.Sprintf("Not on %s: %s.", other.toolchain, strings.TrimSuffix(reason, ":")))
		}
	}
	if !chosen.Reproduced() && chosen.generic == "" {
		return chosen, chosen.blameSyntax(ctx)
	}
	return chosen, nil
}

func (f *Finding) tryLines(ctx context.Context, hasty bool) error {
	request := f.request
	if request.Vet != nil || len(request.Flags) > 0 {
		if readable, err := f.vet(ctx); err != nil || !readable && request.Vet != nil {
			return err
		}
	}
	all := request.Foreign || f.options.Opt != "" || f.options.Runner != ""
	lines := pipeline.Pair{Baseline: request.Baseline.On(f.toolchain, all), Variant: request.Variant.On(f.toolchain, all)}
	planner := pipeline.Planner{Pool: f.options.Pool, Toolchain: f.toolchain, Timeout: f.options.Timeout}
	switch {
	case len(request.Flags) > 0 && lines.Baseline.Empty():
		return f.search(ctx, planner.Placements(ctx, request.Program, request.Flags), hasty)
	case len(request.Flags) > 0:
		return f.search(ctx, planner.Insertions(ctx, lines.Baseline, request.Flags), hasty)
	case lines.Baseline.Empty() && lines.Variant.Lowering().Plain():
		// One command is all that a crash needs. The other side only reads the program.
		lines.Baseline = pipeline.Line{Stages: []pipeline.Stage{lines.Variant.Stages[0].Bare()}}
	case lines.Baseline.Empty():
		return errors.New("--variant alone must be a plain pipe of MLIR tools; give --baseline too")
	}
	return f.examine(ctx, lines, false)
}

// vet gets the program in generic form, which spells out every op, for the request to judge.
func (f *Finding) vet(ctx context.Context) (readable bool, err error) {
	opt := pipeline.Stage{Tool: f.toolchain.Opt}
	if line := f.request.Variant.Lowering(); line.Plain() {
		opt.Args = line.Stages[0].Bare().Args
	}
	if f.generic, err = opt.Generic(ctx, f.options.Pool, f.request.Program, f.options.Timeout); err != nil || f.request.Vet == nil {
		return f.generic != "", err
	}
	if f.generic == "" {
		outcome, err := pipeline.Line{Stages: []pipeline.Stage{opt}}.Run(ctx, f.options.Pool, f.request.Program, pipeline.Conditions{Label: "set-up"})
		f.Reason = f.named(fmt.Sprintf("%s does not accept the program: %s", f.toolchain, outcome.Failure()))
		return false, err
	}
	m, err := mlirtext.Parse(f.request.Name, f.generic)
	if err != nil {
		return false, err
	}
	return true, f.request.Vet(m)
}

// search examines pairs of lines until one shows something, or if hasty only the first.
func (f *Finding) search(ctx context.Context, pairs iter.Seq2[pipeline.Pair, error], hasty bool) error {
	var first pipeline.Pair
	count := 0
	for pair, err := range pairs {
		if _, stuck := errors.AsType[*pipeline.StuckError](err); stuck || errors.Is(err, pipeline.ErrNoEffect) {
			f.Reason = f.named(err.Error())
			return nil
		}
		if err == nil {
			err = f.examine(ctx, pair, true)
		}
		if err != nil || f.Reproduced() {
			return err
		}
		if f.hasty = hasty; hasty {
			return nil
		}
		if count++; count == 1 {
			first = pair
		}
	}
	// The program may still have undefined behaviour, which screening does not look for.
	err := f.examine(ctx, first, false)
	if !f.Reproduced() && count > 1 {
		f.note(fmt.Sprintf("The flag was tried at %d places; the commands show the first.", count))
	}
	return err
}

func (f *Finding) examine(ctx context.Context, lines pipeline.Pair, screening bool) error {
	c, err := interestingness.Examine(ctx, f.config(lines, screening), f.request.Program)
	if err != nil {
		return err
	}
	f.lines, f.generic, f.Verdict = c, cmp.Or(c.Generic(), f.generic), c.Kind
	f.describe(c.Replay, f.request.Name, f.request.Program)
	return nil
}

func (f *Finding) config(lines pipeline.Pair, screening bool) interestingness.Config {
	o := f.options
	return interestingness.Config{Pool: o.Pool, Lines: lines, Tolerance: o.Tolerance, Timeout: o.Timeout, Exact: o.Exact, Screening: screening}
}

// blameSyntax says so if a program that the toolchain cannot read was written for another release.
func (f *Finding) blameSyntax(ctx context.Context) error {
	if f.toolchain.Opt == "" {
		return nil
	}
	installed, _ := toolchain.Find(ctx, f.options.Pool, nil)
	for _, t := range slices.Concat(f.options.Toolchains, installed) {
		if t.Release == f.Release {
			continue
		}
		generic, err := pipeline.Stage{Tool: t.Opt}.Generic(ctx, f.options.Pool, f.request.Program, f.options.Timeout)
		if err != nil {
			return err
		}
		if generic != "" {
			f.note(fmt.Sprintf("The program is in the syntax of another release: %s reads it (--mlir %s).", t, filepath.Dir(filepath.Dir(t.Opt))))
			return nil
		}
	}
	if strings.Contains(f.Reason, "tosa.") {
		f.note("The program may be in the syntax of another release: much of TOSA changed between MLIR 20 and 21.")
	}
	return nil
}
