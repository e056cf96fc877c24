package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/reduce/scan"
)

// kernels is a lit test without a @main. On MLIR 22, -flatten-memref crashes on the first part once that
// has been bufferized, and -scf-for-loop-range-folding gives the loop of @countdown a negative step.
const kernels = `func.func @pairs(%i: index) -> tensor<2x2xindex> {
  %t = tensor.from_elements %i, %i, %i, %i : tensor<2x2xindex>
  return %t : tensor<2x2xindex>
}
// -----
func.func @untouched(%x: i32) -> i32 {
  return %x : i32
}
func.func @countdown() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %down = arith.constant -2 : index
  %sum = scf.for %i = %c0 to %c4 step %c1 iter_args(%s = %c0) -> index {
    %x = arith.muli %i, %down : index
    %next = arith.addi %s, %x : index
    scf.yield %next : index
  }
  return %sum : index
}
// -----
func.func @downstream() {
  unknown.op
}
`

const harmless = "func.func @main() {\n  %0 = arith.constant 1 : i32\n  %1 = arith.addi %0, %0 : i32\n  vector.print %1 : " +
	"i32\n  return\n}\n"

// scanner writes programs to the directory "in" of a new working directory, and returns what scans that to "found".
func scanner(t *testing.T, release int, programs map[string]string) func(...string) outcome {
	prefix := examples.Prefix(t, release)
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("in", 0o777))
	for name, text := range programs {
		require.NoError(t, os.WriteFile(filepath.Join("in", name), []byte(text), 0o666))
	}
	return func(args ...string) outcome {
		return invoke(t, "", slices.Concat([]string{"scan", "in", "-o", "found", "--mlir", prefix}, args)...)
	}
}

func scanFindings(t *testing.T) (directories []string) {
	t.Helper()
	cases, err := filepath.Glob("found/*/*/case.json")
	require.NoError(t, err)
	for _, path := range cases {
		directories = append(directories, strings.TrimPrefix(filepath.Dir(path), "found/"))
	}
	return directories
}

func TestScanFindsThePass(t *testing.T) {
	saved := "\ufeff" + strings.ReplaceAll(examples.Load(t, "llvm-115293").Text(t), "\n", "\r\n")
	scan := scanner(t, 19, map[string]string{`-it's "odd".mlir`: saved, "junk.mlir": "}"})
	o := scan()
	require.Equal(t, reproduced, o.status, o)
	assert.Contains(t, scanFindings(t), `-it's "odd".mlir/int-range-optimizations`)
	assert.Contains(t, o.stdout, "wrong code with -int-range-optimizations")
	assert.Contains(t, o.stdout, "junk.mlir: error:")
}

func TestScanFunctionsForTriage(t *testing.T) {
	scan := scanner(t, 22, map[string]string{"kernels.mlir": kernels})
	flags := []string{"--flag=-cse", "--flag=-flatten-memref", "--flag=-scf-for-loop-range-folding"}
	o := scan(flags...)
	require.Equal(t, reproduced, o.status, o)
	crash, wrong := "flatten-memref.line-1", "scf-for-loop-range-folding.line-6.countdown"
	require.Equal(t, []string{"kernels.mlir/" + crash, "kernels.mlir/" + wrong}, scanFindings(t))
	assert.Contains(t, o.stdout, "Programs: 2 scanned, 1 not accepted. Functions: 2 run, 1 only compiled.")
	assert.NotContains(t, readFile(t, "found/kernels.mlir/"+wrong+"/input.mlir"), "untouched")

	again := scan(flags...)
	assert.Equal(t, outcome{reproduced, o.stdout, "Done in an earlier run: 1.\n"}, again)

	o = invoke(t, "", "triage", "found", "-o", "out", "--mlir", examples.Prefix(t, 22))
	require.Equal(t, reproduced, o.status, o)
	assert.ElementsMatch(t, [][]string{{crash}, {wrong}}, triagedGroups(t, "out"))

	assert.Equal(t, notReproduced, scan("--flag=-cse").status)
	assert.Empty(t, scanFindings(t), "those of other passes are out of date")
}

func TestScanCountsErrorsOnlyIfAsked(t *testing.T) {
	const frees = "func.func private @f(%m: memref<2xf32>) {\n  memref.dealloc %m : memref<2xf32>\n  return\n}\n"
	scan := scanner(t, 22, map[string]string{"a.mlir": frees})
	const flag = "--flag=-ownership-based-buffer-deallocation"
	o := scan(flag)
	assert.Equal(t, notReproduced, o.status, o)
	o = scan(flag, "--errors")
	assert.Equal(t, reproduced, o.status, o)
	cases, err := filepath.Glob("found/a.mlir/*/case.json")
	require.NoError(t, err)
	require.Len(t, cases, 1)
	assert.Contains(t, readFile(t, cases[0]), `"compile-error"`)

	o = scan("--flag=-transform-interpreter", "--errors")
	assert.Equal(t, notReproduced, o.status, "an error that any program gets is no finding: %v", o)
}

func TestScanLetsAPassChangeHowValuesArePrinted(t *testing.T) {
	scan := scanner(t, 22, map[string]string{"a.mlir": strings.ReplaceAll(harmless, "i32", "i64")})
	o := scan("--flag=-arith-emulate-wide-int")
	assert.Equal(t, notReproduced, o.status, o)
	assert.Contains(t, o.stdout, "Functions: 1 run")
}

func TestScanGoesOnFromShardsAndShortBudgets(t *testing.T) {
	scan := scanner(t, 22, map[string]string{"a.mlir": "module {}", "b.mlir": "module {}", "c.mlir": "module {}"})
	assert.Contains(t, scan("--flag=-cse", "--max-time=1ns").stdout, "Files: 3. Out of time: 3.")
	first, second := scan("--flag=-cse", "--shard=1/2"), scan("--flag=-cse", "--shard=2/2")
	assert.Equal(t, 3, strings.Count(first.stderr+second.stderr, "nothing found"))
	assert.Equal(t, "Done in an earlier run: 3.\n", scan("--flag=-cse").stderr)

	require.NoError(t, os.WriteFile("found/a.mlir/state.json", []byte("{"), 0o666))
	assert.Contains(t, scan("--flag=-cse").stderr, "Done in an earlier run: 2.\n")
	require.NoError(t, os.WriteFile("found/a.mlir/state.json", []byte(`{"version": 2}`), 0o666))
	o := scan("--flag=-cse")
	assert.Equal(t, badUsage, o.status, o)
	assert.Contains(t, o.stderr, "format version 2")
}

func TestScanBadUsage(t *testing.T) {
	scan := scanner(t, 22, map[string]string{"junk.mlir": "}"})
	require.NoError(t, os.MkdirAll("mine/junk.mlir", 0o777))
	for want, args := range map[string][]string{
		"cannot run -no-such-pass":  {"--flag=-cse", "--flag=-no-such-pass"},
		"can't be used together":    {"--flag=-cse", "--test-passes"},
		"--except leaves no pass":   {"--except=."},
		"does not accept":           {"--flag=-cse", "--opt=false"},
		"never changed":             {"-o", "."},
		"no scan wrote it":          {"--flag=-cse", "-o", "mine"},
		"no input could be scanned": {"--flag=-cse"},
	} {
		o := scan(args...)
		assert.Equal(t, badUsage, o.status, o)
		assert.Contains(t, o.stderr, want)
	}
}

func TestScanDoesNotCallAnUncheckedSuspectNothing(t *testing.T) {
	assert.Equal(t, "1 inconclusive", scannedLine(scan.Entry{Programs: 1, Inconclusive: make([]scan.Finding, 1)}))
}

// exceptAllBut has a scan try only the passes whose names match, out of the toolchain's whole list.
func exceptAllBut(t *testing.T, pattern string) string {
	t.Helper()
	help := examples.Opt(t, 22, "", "--help")
	var others []string
	for _, match := range regexp.MustCompile(`(?m)^ {6}--([\w-]+) `).FindAllStringSubmatch(help, -1) {
		if !regexp.MustCompile(pattern).MatchString(match[1]) {
			others = append(others, match[1])
		}
	}
	return "--except=^(" + strings.Join(others, "|") + ")$"
}

func TestScanTriesLoweringsOptionsAndRunLines(t *testing.T) {
	const fused = `func.func @f(%a: vector<2xf32>) -> vector<2xf32> {
  %r = math.fma %a, %a, %a : vector<2xf32>
  return %r : vector<2xf32>
}
`
	// A vector of 2, 3 or 4 divides 12, so only the RUN line's size writes past the end of the loop.
	const doubles = `// RUN: mlir-opt %s -affine-super-vectorize="virtual-vector-size=8" | FileCheck %s
func.func @f(%m: memref<16xf32>) {
  affine.for %i = 0 to 12 {
    %x = affine.load %m[%i] : memref<16xf32>
    %y = arith.addf %x, %x : f32
    affine.store %y, %m[%i] : memref<16xf32>
  }
  return
}
`
	// -convert-scf-to-cf leaves invalid IR here, but only because -lower-affine has to come first.
	const nested = `func.func @f(%c: i1, %m: memref<f32>, %x: f32) {
  affine.for %i = 0 to 2 {
    scf.if %c {
      memref.store %x, %m[] : memref<f32>
    }
  }
  return
}
`
	except := exceptAllBut(t, "^(convert-math-to-apfloat|affine-super-vectorize|convert-scf-to-cf)$")
	_, noRunLine, _ := strings.Cut(strings.Replace(doubles, "to 12", "to 5", 1), "\n")
	scan := scanner(t, 22, map[string]string{"fused.mlir": fused, "run.mlir": doubles, "odd.mlir": noRunLine, "nested.mlir": nested})
	o := scan(except)
	assert.Equal(t, []string{
		"fused.mlir/convert-math-to-apfloat",
		"odd.mlir/affine-super-vectorize=virtual-vector-size=2.f",
		"run.mlir/affine-super-vectorize=virtual-vector-size=8.f",
	}, scanFindings(t), o)
	assert.Contains(t, readFile(t, "found/nested.mlir/state.json"), "'affine.for' op expects region #0 to have 0 or 1 blocks")
}

func TestScanReadsWhatItCan(t *testing.T) {
	countdown := strings.Split(kernels, "// -----\n")[1]
	const unregistered = `func.func private @odd() {
  "acme.op"() : () -> ()
  return
}
func.func @caller() {
  call @odd() : () -> ()
  return
}
"acme.marker"() : () -> ()
func.func @pointer(%p: !llvm.ptr) -> !llvm.ptr {
  %c1 = arith.constant 1 : i32
  return %p : !llvm.ptr
}
`
	older := strings.ReplaceAll(examples.Load(t, "llvm-145514").Text(t), "values =", "value =")
	scan := scanner(t, 21, map[string]string{"mixed.mlir": unregistered + countdown, "older.mlir": older})
	o := scan("--flag=-scf-for-loop-range-folding", "--flag=-tosa-layerwise-constant-fold")
	assert.Equal(t,
		[]string{"mixed.mlir/scf-for-loop-range-folding.countdown", "older.mlir/tosa-layerwise-constant-fold"}, scanFindings(t), o)
	assert.Contains(t, o.stdout, "were left out of their programs: 2.")
	assert.Contains(t, o.stdout, "ported from another release: 1.")
	assert.Contains(t, o.stdout, "1 only compiled, since no pass changes it.")
	assert.Contains(t, o.stdout, "1 only compiled, since no inputs could be made for it.")
	assert.Contains(t, readFile(t, "found/mixed.mlir/state.json"), "a value of the type !llvm.ptr")
}

// The state is edited to be that of a run whose time ran out in the second part, after its first function.
func TestScanGoesOnWhereTheTimeRanOut(t *testing.T) {
	scan := scanner(t, 22, map[string]string{"kernels.mlir": kernels})
	flags := []string{"--flag=-flatten-memref", "--flag=-scf-for-loop-range-folding"}
	o := scan(append(flags, "--max-time=1ns")...)
	assert.Contains(t, o.stdout, "kernels.mlir: out of time, with 3 of 3 programs left\n")
	assert.Contains(t, o.stdout, "get no further without a larger --max-time: 1.")

	const path = "found/kernels.mlir/state.json"
	left := `"unfinished": [{"part": 1, "done": 1, "left": 1}]`
	state := regexp.MustCompile(`(?s)"unfinished": \[.*\]`).ReplaceAllString(readFile(t, path), left)
	require.NoError(t, os.WriteFile(path, []byte(state), 0o600))
	assert.Contains(t, scan(append(flags, "--max-time=1ns")...).stdout, "with 1 of 1 programs left (1 function)")

	o = scan(flags...)
	assert.Equal(t, []string{"kernels.mlir/scf-for-loop-range-folding.line-6.countdown"}, scanFindings(t), o)
	assert.Contains(t, o.stdout, "Out of time: 0.")
	assert.Contains(t, o.stdout, "Functions: 1 run, 0 only compiled.")
}
