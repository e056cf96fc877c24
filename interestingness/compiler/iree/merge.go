package iree

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
)

// Most of the time for a small function goes into starting the compiler, its passes and its linker.
// So the bodies of many become one function, which takes all their inputs and returns all their results.

// RunTogether implements [compiler.Caller].
func (c Compiler) RunTogether(
	ctx context.Context, job compiler.Job, command pipeline.Command, functions []compiler.Opened,
) ([]pipeline.Outcome, error) {
	const longestCommandLine, functionsPerLimit = 96 << 10, 16
	endings := make([]pipeline.Outcome, len(functions))
	all := make([]int, len(functions))
	for i := range all {
		all[i] = i
	}
	for groups := [][]int{all}; len(groups) > 0; groups = groups[1:] {
		group := groups[0]
		if len(group) == 0 {
			continue
		}
		merged, err := merge(functions, group)
		if err != nil {
			return nil, err
		}
		halves := [][]int{group[:len(group)/2], group[len(group)/2:]}
		if len(group) > 1 && len(strings.Join(merged.Inputs, " --input=")) > longestCommandLine {
			groups = append(groups, halves...)
			continue
		}
		conditions := pipeline.Conditions{
			Label:   "compiling many together",
			Timeout: job.Timeout * time.Duration(1+len(group)/functionsPerLimit),
		}
		ending, err := c.WithInputs(command, merged.Inputs).Run(ctx, job.Pool, merged.Program, conditions)
		if err != nil {
			return nil, err
		}
		header, results := splitResults(ending.Stdout)
		isBlamed := func(i int) bool { return strings.Contains(ending.Stderr, placeOf(i)) }
		switch {
		case ending.OK() && len(results) == len(merged.Probes):
			for _, i := range group {
				count := len(functions[i].Probes)
				endings[i] = ending
				endings[i].Stdout, results = header+strings.Join(results[:count], ""), results[count:]
			}
		case len(group) == 1:
			endings[group[0]] = ending
		case ending.Limit != "": // halving would wait for the one that hangs again and again
			groups = slices.AppendSeq(groups, slices.Chunk(group, 1))
		case !ending.Ran && slices.ContainsFunc(group, isBlamed):
			for _, i := range group {
				endings[i] = ending // the others get their own later
			}
			groups = append(groups, slices.DeleteFunc(slices.Clone(group), isBlamed))
		default:
			groups = append(groups, halves...)
		}
	}
	return endings, nil
}

// placeOf returns the file that the ops of one function claim to be from, so that an error says whose it is.
func placeOf(function int) string { return fmt.Sprintf("candidate-%d.mlir", function) }

// merge returns the function that does the work of those at some places.
func merge(functions []compiler.Opened, places []int) (merged compiler.Opened, err error) {
	var whole *mlirtext.Module
	var entry *mlirtext.Op
	body := &mlirtext.Block{}
	var results []*mlirtext.Value
	for _, i := range places {
		f := functions[i]
		m, err := mlirtext.Parse("", f.Program)
		if err != nil {
			return merged, err
		}
		m.Normalize()
		function, own := entryOf(m, f.Entry)
		for _, top := range m.Top().Ops {
			for op := range top.Walk() {
				op.Location = "loc(" + mlirtext.Quote(placeOf(i)) + ":1:1)"
				op.RenameSymbols(func(name string) string { return fmt.Sprint(name, "_", i) })
			}
		}
		if whole == nil {
			whole, entry = m, function
		} else {
			whole.Top().Append(slices.DeleteFunc(slices.Clone(m.Top().Ops), func(op *mlirtext.Op) bool { return op == function })...)
		}
		for _, argument := range own.Args {
			argument.Owner = body
		}
		body.Args, results = append(body.Args, own.Args...), append(results, own.Last().Operands...)
		body.Append(own.Ops[:len(own.Ops)-1]...)
		merged.Entry, merged.Inputs, merged.Probes = f.Entry, append(merged.Inputs, f.Inputs...), append(merged.Probes, f.Probes...)
	}
	body.Append(build.Return(results...))
	body.Parent, entry.Regions[0].Blocks, entry.Location = entry.Regions[0], []*mlirtext.Block{body}, ""
	build.WithSignature(entry, merged.Entry, build.TypesOf(body.Args), build.TypesOf(results))
	merged.Program = whole.String()
	return merged, nil
}

// splitResults returns what the runner has printed before its first result, and then each of those.
func splitResults(printed string) (header string, results []string) {
	const start = "result["
	parts := strings.Split(printed, start)
	for _, part := range parts[1:] {
		results = append(results, start+part)
	}
	return parts[0], results
}
