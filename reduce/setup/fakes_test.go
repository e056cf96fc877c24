package setup

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples/toy"
	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/task"
)

func TestMain(m *testing.M) { toy.Main(m) }

// fakeJudge goes by a setup's label. What it has no ruling on does not reproduce.
type fakeJudge struct {
	rulings map[string]ruling
	asked   []string
}

// ruling changes an attempt in which both sides have printed 1.
type ruling func(*Attempt)

func (j *fakeJudge) Diagnose(_ context.Context, s Setup) (Attempt, error) {
	label := labelOf(s)
	j.asked = append(j.asked, label)
	s.Program.Generic = s.Program.Text
	a := Attempt{
		Setup:     s,
		Verdict:   verdict.NotReproduced,
		Reason:    verdict.Because("same"),
		Diagnosis: &differential.Diagnosis{Commands: s.Commands},
	}
	prints("1\n", "1\n")(&a)
	if rule, ok := j.rulings[label]; ok {
		rule(&a)
	}
	a.Diagnosis.Kind = a.Verdict
	return a, nil
}

// labelOf sums up a setup, as in "21 -lower | -cse -lower". A guess ends in "?", and a function with a harness is named.
func labelOf(s Setup) string {
	side := func(command pipeline.Command) (words []string) {
		if opt := command.Opt(); opt != s.Toolchain.Opt && opt != "" {
			words = append(words, "elsewhere")
		}
		for _, pass := range command.Passes() {
			words = append(words, pass.String())
		}
		return words
	}
	words := append([]string{fmt.Sprint(s.Toolchain.Release)}, side(s.Commands.Baseline)...)
	if s.Expected != nil {
		words = append(words, "text")
	}
	words = append(append(words, "|"), side(s.Commands.Variant)...)
	if s.partLine > 0 {
		words = append(words, fmt.Sprint("line ", s.partLine))
	}
	if h := s.Program.Harness; h != nil {
		words = append(words, "@"+h.Entry)
	}
	if s.Program.Repaired != nil {
		words = append(words, "repaired")
	}
	if s.Guessed {
		words = append(words, "?")
	}
	return strings.Join(words, " ")
}

func gives(kind verdict.Kind, details ...ruling) ruling {
	return func(a *Attempt) {
		a.Verdict, a.Reason = kind, verdict.Because("%s", kind)
		for _, detail := range details {
			detail(a)
		}
	}
}

func prints(baseline, variant string) ruling {
	ran := func(text string) pipeline.Outcome {
		return pipeline.Outcome{Ran: true, Result: toolchain.Result{Stdout: text}}
	}
	return func(a *Attempt) {
		a.Diagnosis.Baseline.Outcome, a.Diagnosis.Variant.Outcome = ran(baseline), ran(variant)
	}
}

func disputed(a *Attempt) { a.Disputed = true }

func variantConforms(a *Attempt) { a.Diagnosis.Variant.Conforms = true }

func baselineDeviates(a *Attempt) { a.Diagnosis.Baseline.Deviates = true }

// fakeCompiler puts flags before and after the passes of one lowering, and has one reference.
type fakeCompiler struct {
	compiler.Compiler
	t        *testing.T
	lowering string
	// stuck, if not nil, is why a flag has no place.
	stuck error
}

func (fakeCompiler) Product() toolchain.Product { return toolchain.Product{Opt: "mlir-opt"} }

func (c fakeCompiler) command(job compiler.Job, passes ...string) pipeline.Command {
	return toy.Command(c.t, strings.Join(passes, " ")).On(job.Toolchain, true)
}

func (c fakeCompiler) Placements(_ context.Context, job compiler.Job, flags compiler.Flags) iter.Seq2[lowering.Placement, error] {
	return func(yield func(lowering.Placement, error) bool) {
		switch {
		case c.stuck != nil:
			yield(lowering.Placement{}, c.stuck)
			return
		case job.Toolchain.Runner == "":
			yield(lowering.Placement{}, lowering.ErrNotRunnable)
			return
		}
		flag := flags.Passes[0].String()
		for _, variant := range []pipeline.Command{c.command(job, flag, c.lowering), c.command(job, c.lowering, flag)} {
			if !yield(lowering.Placement{Pair: pipeline.Pair{Baseline: c.command(job, c.lowering), Variant: variant}}, nil) {
				return
			}
		}
	}
}

func (c fakeCompiler) Plain(_ context.Context, job compiler.Job) (pipeline.Command, error) {
	return c.command(job, "-plain"), nil
}

func (c fakeCompiler) References(_ context.Context, job compiler.Job, _ pipeline.Command) iter.Seq2[pipeline.Command, error] {
	return func(yield func(pipeline.Command, error) bool) { yield(c.command(job, "-plain"), nil) }
}

// fakeSearch returns a search on toy toolchains of some releases.
func fakeSearch(t *testing.T, rulings map[string]ruling, releases ...int) (Search, *fakeJudge) {
	t.Helper()
	options := task.Options{Pool: toolchain.NewPool(2), Timeout: time.Minute}
	for _, release := range releases {
		options.Toolchains = append(options.Toolchains, toy.Install(t, release))
	}
	judge := &fakeJudge{rulings: rulings}
	return Search{Judge: judge, Options: options, Compilers: compilers.Table{fakeCompiler{t: t, lowering: "-lower"}}}, judge
}

var sum = toy.Program("arith.addi", 7, 3)

func withFlag(t *testing.T, program string) task.Request {
	t.Helper()
	flags, err := pipeline.ParseFlags("-cse")
	require.NoError(t, err)
	return task.Request{Name: "in.mlir", Program: program, Flags: flags}
}

// withCommands leaves out a baseline that has no passes.
func withCommands(t *testing.T, baseline, variant string) task.Request {
	t.Helper()
	request := task.Request{Name: "in.mlir", Program: sum, Variant: toy.Command(t, variant), Foreign: true}
	if baseline != "" {
		request.Baseline = toy.Command(t, baseline)
	}
	return request
}

func textsOf(notes []verdict.Note) (texts []string) {
	for _, note := range notes {
		texts = append(texts, note.String())
	}
	return texts
}
