package shrink

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/torch"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

// searchBestForm reduces the program in the form that makes its candidates cheapest, or lets most of it shrink.
func (r *reducer) searchBestForm(ctx context.Context) error {
	if r.best.Test == nil {
		return r.search(ctx)
	}
	if searched, err := r.searchWithInputs(ctx); searched || err != nil {
		return err
	}
	return r.searchFromCulprit(ctx)
}

// search reduces the best program as it stands.
func (r *reducer) search(ctx context.Context) error {
	test, text, err := subjectOf(r.best).start(ctx, r.plan.Options)
	if err != nil {
		return err
	}
	m, malformed := mlirtext.Parse(r.best.Program.Name, text)
	if malformed != nil {
		return r.searchLines(ctx, test, text)
	}
	m.Normalize()
	switch {
	case m.Generic():
	case r.best.Program.Generic == "":
		r.note(NoGenericForm)
	default:
		r.note(GenericFormDiffers)
	}
	if r.plan.Stricter != nil {
		test = r.plan.Stricter(test)
	}
	r.start = m.String()
	config, err := r.passConfig(ctx, m)
	if err != nil {
		return err
	}
	options := reduce.Options{
		Test: test, Removable: passes.Removable, RunOps: RunOps(config.Entry), BatchOps: r.batchOps(), Jobs: r.plan.Pool.Jobs(),
		FlatCost: r.best.Script != nil,
		Save:     r.save, Finish: r.finishing(ctx, r.confirm), Progress: r.progress,
	}
	if torch.ToBuiltin(m) {
		options, config.Transform = forTorch(options), nil
	}
	options.Passes = r.selectPasses(config)
	result, err := reduce.Reduce(ctx, m, options)
	r.record(result)
	return err
}

// searchLines reduces a text that only crashes the parser, and that ours cannot take apart, by dropping ever shorter runs of lines.
func (r *reducer) searchLines(ctx context.Context, test interestingness.Test, text string) error {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.TrimSpace(line) == "" })
	for length := max(len(lines)/2, 1); length > 0; {
		var candidates []string
		for start := 0; start < len(lines) && length < len(lines); start += length {
			kept := slices.Concat(lines[:start], lines[min(start+length, len(lines)):])
			candidates = append(candidates, strings.Join(kept, ""))
		}
		verdicts, err := test.Check(ctx, candidates)
		if err != nil {
			return err
		}
		r.Checks += len(verdicts)
		if i := slices.IndexFunc(verdicts, interestingness.Verdict.Wins); i >= 0 {
			lines = slices.Collect(strings.Lines(candidates[i]))
		} else {
			length /= 2
		}
	}
	seen, shows, err := subjectOf(r.best).establish(ctx, strings.Join(lines, ""), "")
	if err != nil || !shows {
		return err
	}
	return r.keep(seen)
}

// batchOps estimates how many of the program's ops are lowered in the time that
// mlir-opt takes to start. It goes by sizes, since times would make results vary.
func (r *reducer) batchOps() int {
	const loweredPerStart, compiledPerStart, least, most = 4000, 1000, 150, 600
	loweredLines := 1
	if d := r.input.Diagnosis; d != nil && d.Compiling {
		return compiledPerStart
	} else if d != nil {
		loweredLines = max(strings.Count(d.Baseline.Lowered, "\n"), 1)
	}
	return min(max(loweredPerStart*strings.Count(r.best.Program.Generic, "\n")/loweredLines, least), most)
}

// RunOps estimates the time that a candidate runs for, in ops that could be lowered meanwhile. It goes by sizes alone.
func RunOps(entry string) func(*mlirtext.Module) int {
	const workPerOp, most = 5000, 1 << 30
	if entry == "" {
		return nil
	}
	return func(m *mlirtext.Module) int { return int(min(dialect.Work(m, entry)/workPerOp, most)) }
}

// loweredBy has the pass that lets the reduction bring in ops of a dialect.
var loweredBy = map[string]string{"vector": "convert-vector-to-llvm", "index": "convert-index-to-llvm", "affine": "lower-affine"}

// PassConfig returns what the reduction passes can learn through a diagnosis and its test.
func PassConfig(d differential.Diagnosis, test differential.Examiner) (config passes.Config) {
	if d.Compiling {
		config.Batched = len(test.Shortcuts()) > 0
		return config
	}
	if d.Stepwise { // nothing has to be lowered
		config.Entry, config.Dialects = d.Rules().Entry, slices.Sorted(maps.Keys(loweredBy))
		return config
	}
	if _, isClosed := test.(*differential.Calls); isClosed {
		return passes.Config{Entry: d.Rules().Entry, Observe: test.Observe}
	}
	command := d.Commands.Baseline
	if _, runs := command.Runner(); runs {
		config.Observe = test.Observe
	} else if command.OnlyReads() {
		command = d.Commands.Variant
	}
	runner, _ := command.Runner()
	config.Entry = runner.Entry()
	for dialect, pass := range loweredBy {
		if slices.ContainsFunc(command.Passes(), func(p pipeline.Pass) bool { return p.Name == pass }) {
			config.Dialects = append(config.Dialects, dialect)
		}
	}
	return config
}

func (r *reducer) passConfig(ctx context.Context, m *mlirtext.Module) (passes.Config, error) {
	config, err := subjectOf(r.best).passConfig(ctx, m)
	config.Independent = func(ops []string) { r.note(IndependentDivergences{ops}) }
	if subjectOf(r.best).opt().Tool != "" {
		config.Transform = r.transform
	}
	// A function that was given inputs keeps them as arguments, which is how its report shows it.
	if config.Entry != "" && r.best.Program.Harness == nil {
		config.Dialects = append(config.Dialects, "llvm")
	}
	return config, err
}

func (r *reducer) selectPasses(config passes.Config) []reduce.Pass {
	return slices.DeleteFunc(passes.All(config), func(p reduce.Pass) bool {
		return slices.Contains(r.plan.SkipPasses, p.Name) || len(r.plan.Passes) > 0 && !slices.Contains(r.plan.Passes, p.Name)
	})
}

// transform runs each of some pipelines on a program. The search only asks for that when it is about to
// end, so a second job meanwhile prints the custom form, which the pool keeps for [reducer.confirm].
func (r *reducer) transform(ctx context.Context, program string, pipelines ...string) ([]string, error) {
	subject := subjectOf(r.best)
	var printing conc.WaitGroup
	defer printing.Wait()
	printing.Go(func() { _, _ = subject.opt().Print(ctx, r.plan.Pool, program, r.plan.Timeout) })
	opt := batch.Opt{
		Pool: r.plan.Pool, Stage: subject.opt(), Label: "mlir-opt, trying passes",
		Timeout: cmp.Or(subject.patience(), r.plan.Timeout), Layout: batch.Nested, Verify: true,
	}
	return opt.Texts(ctx, batch.Pipelines(program, pipelines))
}
