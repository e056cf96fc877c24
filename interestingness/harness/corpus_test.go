package harness_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc/iter"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
)

var (
	cpuDialects   = strings.Fields("affine arith bufferization builtin cf complex func index linalg math memref scf tensor tosa ub vector")
	dialectUsed   = regexp.MustCompile(`[!#"]([a-z_]\w*)\.\w`)
	particulars   = regexp.MustCompile(`[a-z]+<.*>|@\S+|-?\b\d+|\[[^\]]*\]|\n.*`)
	sampleSize, _ = strconv.Atoi(cmp.Or(os.Getenv("FUNCTIONS"), "400"))
)

type function struct {
	file string
	harness.Entry
}

// cpuFunctions returns the functions of the corpus that verify on MLIR 22, and use no other dialects.
func cpuFunctions(b *testing.B, tools tools) (all []function) {
	b.Helper()
	var files []string
	require.NoError(b, filepath.WalkDir(examples.Shared(b, "syntax"), func(path string, _ os.DirEntry, err error) error {
		if strings.HasSuffix(path, ".mlir") {
			files = append(files, path)
		}
		return err
	}))
	return slices.Concat(iter.Map(files, func(file *string) (found []function) {
		text, _ := os.ReadFile(*file)
		generic, _ := tools.reader().Generic(b.Context(), tools.pool, string(text), 0)
		m, err := mlirtext.Parse(*file, generic)
		if err != nil {
			return nil
		}
		for name, op := range m.Symbols() {
			alone := &mlirtext.Module{Body: &mlirtext.Block{Ops: []*mlirtext.Op{op}}}
			foreign := slices.ContainsFunc(dialectUsed.FindAllStringSubmatch(alone.String(), -1), func(used []string) bool {
				return !slices.Contains(cpuDialects, used[1])
			})
			if entries := harness.Entries(m, name); len(entries) > 0 && !foreign {
				found = append(found, function{*file, entries[0]})
			}
		}
		slices.SortFunc(found, func(a, b function) int { return strings.Compare(a.Name(), b.Name()) })
		return found
	})...)
}

// whyNotRun returns "" if a function gets a harness that the real runner takes to its end.
func whyNotRun(ctx context.Context, tools tools, f function) string {
	h, err := harness.New(ctx, f.Entry, tools.options())
	if err != nil {
		return err.Error()
	}
	program := h.Program(harness.Form{Bits: true})
	command, err := tools.planner().Lowering(ctx, program)
	if stuck, ok := errors.AsType[*lowering.StuckError](err); ok {
		return "not lowered: " + stuck.Error()
	}
	run, err := command.Run(ctx, tools.pool, program, pipeline.Conditions{Timeout: 20 * time.Second})
	if err != nil || !run.OK() {
		return fmt.Sprint("not run: ", strings.Join(strings.Fields(run.Failure().String()), " "), err)
	}
	return ""
}

// BenchmarkCorpus reports the share of a seeded sample of $FUNCTIONS functions that run on a defined input.
func BenchmarkCorpus(b *testing.B) {
	tools := toolsOf(b, 22)
	all := cpuFunctions(b, tools)
	rand.New(rand.NewPCG(13, 13)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	sample, counts := all[:min(len(all), sampleSize)], map[string]int{}
	for i, why := range iter.Map(sample, func(f *function) string { return whyNotRun(b.Context(), tools, *f) }) {
		counts[fmt.Sprintf("%.100s", particulars.ReplaceAllString(why, "_"))]++
		if why != "" && testing.Verbose() {
			fmt.Printf("%s @%s: %.300q\n", filepath.Base(sample[i].file), sample[i].Name(), why)
		}
	}
	b.ReportMetric(100*float64(counts[""])/float64(len(sample)), "%run")
	b.ReportMetric(float64(len(all)), "functions")
	delete(counts, "")
	for _, why := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	}) {
		fmt.Printf("%4d %s\n", counts[why], why)
	}
}
