package porter

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// This file checks that a ported program means what the original does.

// checked returns a ported program in the toolchain's own spelling, unless it does something else than the original.
// That is in generic form, or is empty if it could not be had.
func (p Porter) checked(ctx context.Context, r rewritten, original string) (Ported, error) {
	ported, err := mlirtext.Parse("", r.Generic)
	if err != nil {
		return Ported{}, err
	}
	var runs []bothForms
	if m, malformed := mlirtext.Parse("", original); malformed == nil && original != "" {
		err = p.Pool.Do(ctx, "checking the rules", func() { runs = p.runBoth(ctx, r, m, ported) })
	}
	if err != nil {
		return Ported{}, err
	}
	if slices.ContainsFunc(runs, bothForms.differ) {
		return Ported{}, &Error{Why: "run as written, the ported program does something else"}
	}
	r.Compared = len(runs) > 0 && !slices.ContainsFunc(runs, bothForms.unknown)
	if op, name := lostProperty(r.module, ported); name != "" && !r.Compared {
		return Ported{}, &Error{Op: op, Why: fmt.Sprintf("%s with %s has no counterpart there", op, name)}
	}
	return p.inCustomForm(ctx, r.Ported)
}

// inCustomForm returns the program as the toolchain prints it, if it reads that back the same.
func (p Porter) inCustomForm(ctx context.Context, ported Ported) (Ported, error) {
	custom, err := p.reader().Print(ctx, p.Pool, ported.Text, p.Timeout)
	if custom == "" {
		return ported, err
	}
	generic, err := p.reader().Generic(ctx, p.Pool, custom, p.Timeout)
	if generic == ported.Generic {
		ported.Text = strings.TrimSpace(custom) + "\n"
	}
	return ported, err
}

// bothForms is a run as written of the original, and one of the ported program.
type bothForms struct{ original, ported eval.Result }

func (b bothForms) unknown() bool {
	return b.original.Status == eval.Unknown || b.ported.Status == eval.Unknown
}

func (b bothForms) differ() bool {
	switch {
	case b.unknown():
		return false
	case b.original.Status != b.ported.Status:
		return true
	}
	return b.original.Output != b.ported.Output && b.original.Judge(b.ported.Output) == eval.Illegal
}

// runBoth runs @main, or else the first functions on generated inputs.
func (p Porter) runBoth(ctx context.Context, r rewritten, original, ported *mlirtext.Module) (runs []bothForms) {
	from := r.From
	if from == 0 {
		from = p.To.Release // which has printed all that we have not rewritten
	}
	run := func(original, ported *mlirtext.Module) bothForms {
		before := eval.Run(ctx, original, eval.Options{Release: from})
		after := eval.Run(ctx, ported, eval.Options{Release: p.To.Release})
		return bothForms{before, after}
	}
	if !harness.Needed(original) {
		return []bothForms{run(original, ported)}
	}
	const mostFunctions = 8
	entries, portedEntries := harness.Entries(original, ""), harness.Entries(ported, "")
	if len(entries) != len(portedEntries) {
		return nil
	}
	for i, entry := range entries[:min(len(entries), mostFunctions)] {
		var both bothForms
		if m := withMain(ctx, entry, from); m != nil && entry.Name() != "main" {
			both = run(m, withFunctionsOf(portedEntries[i], m))
		}
		runs = append(runs, both)
	}
	if len(entries) > mostFunctions {
		runs = append(runs, bothForms{})
	}
	return runs
}

// withFunctionsOf returns a harness that calls another form of its function, on the same inputs.
func withFunctionsOf(entry harness.Entry, harnessed *mlirtext.Module) *mlirtext.Module {
	m := harnessed.Clone()
	other, _ := mlirtext.Parse("", entry.String()) // which is our own printing
	replacements, top := other.Symbols(), m.Top()
	ops := top.Ops
	top.Ops = nil
	for _, op := range ops {
		if replacement := replacements[op.Symbol()]; replacement != nil && !dialect.IsDeclaration(replacement) {
			op = replacement.Clone(map[*mlirtext.Value]*mlirtext.Value{})
		}
		top.Append(op)
	}
	return m
}

// withMain returns a function with its harness, or nil if it can have none.
func withMain(ctx context.Context, entry harness.Entry, release int) *mlirtext.Module {
	h, err := harness.New(ctx, entry, harness.Options{Release: release})
	if err != nil {
		return nil
	}
	m, _ := mlirtext.Parse("", h.Program(harness.Form{Digits: true}))
	return m
}

var defaultValue = regexp.MustCompile(`^(false|#[\w.]+<none>|0 : i\d+)$`)

// lostProperty finds one that the tool was given and has not kept. It drops those that it does not know without a word.
func lostProperty(given, kept *mlirtext.Module) (op, name string) {
	known := map[[2]string]bool{}
	for op := range kept.Ops() {
		for _, attribute := range slices.Concat(op.Properties, op.Attributes) {
			known[[2]string{op.Name, attribute.Name}] = true
		}
	}
	for op := range given.Ops() {
		for _, property := range op.Properties {
			if !known[[2]string{op.Name, property.Name}] && !defaultValue.MatchString(property.Value) {
				return op.Name, property.Name
			}
		}
	}
	return "", ""
}

// hidden is put before the name of a dialect, to have the tool take its ops as they are.
const hidden = "unported_"

var tosaName = regexp.MustCompile(`(["!#])tosa\.`)

// genericAsWritten returns, or else "", the generic form of a program that the toolchain refuses for some of its ops.
// Those are passed off as an unregistered dialect's.
func (p Porter) genericAsWritten(ctx context.Context, m *mlirtext.Module, refused []string) (string, error) {
	m = m.Clone()
	for op := range m.Ops() {
		if slices.Contains(refused, op.Name) && op.Dialect() != "tosa" && !op.Custom() {
			op.Name = hidden + op.Name
		}
	}
	reader := pipeline.Stage{Tool: p.To.Opt, Args: []string{"--allow-unregistered-dialect"}}
	generic, err := reader.Generic(ctx, p.Pool, tosaName.ReplaceAllString(m.String(), "${1}"+hidden+"tosa."), p.Timeout)
	return strings.ReplaceAll(generic, hidden, ""), err
}
