package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/setup"
)

// reduceFile reduces a file and returns the result, having checked that it is what the output file holds.
func reduceFile(t *testing.T, input string, args ...string) (outcome, finding.Result) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out.mlir")
	o, result := invokeJSON(t, append([]string{input, "-o", output}, args...)...)
	require.FileExists(t, output, o)
	require.Equal(t, result.Program, readFile(t, output))
	return o, result
}

// inBash runs a line as a user would, and returns its output with addresses masked.
func inBash(t *testing.T, line string) (string, error) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", line).Output()
	return output.MaskAddresses(string(out)), err
}

// requireReproducer checks without the product's help that a file shows a wrong-code finding.
func requireReproducer(t *testing.T, f examples.Finding, file string) {
	t.Helper()
	baseline, err := inBash(t, f.Line(f.Baseline, file))
	require.NoError(t, err)
	variant, err := inBash(t, f.Line(f.Variant, file))
	require.NoError(t, err)
	require.NotEqual(t, baseline, variant)
	perturbed, err := inBash(t, "export MALLOC_PERTURB_=165; "+f.Line(f.Baseline, file)+" -O3")
	require.NoError(t, err)
	require.Equal(t, baseline, perturbed)
}

func TestUnreducedFindingsEndSmall(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"tosa-spirv-tanh-60", "scf-peel-front-300", "affine-vectorize-tail-100", "affine-fusion-update-50"} {
		t.Run(name, func(t *testing.T) {
			f := examples.Load(t, name)
			o, result := reduceFile(t, f.Input, append(f.Args(), "--no-explain")...)
			require.Equal(t, reproduced, o.status, o)
			assert.LessOrEqual(t, result.After.Ops, f.BestOps*3/2, result.Program)
			assert.NotContains(t, result.Program, `"func.func"`, "the result is in custom form")
			file := tempFile(t, "result.mlir", result.Program)
			requireReproducer(t, f, file)

			_, again := reduceFile(t, file, append(f.Args(), "--no-explain")...)
			assert.Equal(t, result.Program, again.Program)
		})
	}
}

// The reduction only serves to keep a splat from being folded.
func TestAnOpaqueSplatBecomesAConstant(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "tosa-spirv-tanh-60")
	input := tempFile(t, "pool.mlir", `func.func private @printMemrefF32(tensor<*xf32>)
func.func @main() {
  %x = "tosa.const"() <{values = dense<500.0> : tensor<3x4xf32>}> : () -> tensor<3x4xf32>
  %sum = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<3x4xf32>) -> tensor<1x4xf32>
  %tanh = tosa.tanh %sum : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %any = tensor.cast %tanh : tensor<1x4xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}`)
	_, result := reduceFile(t, input, append(f.Args(), "--no-explain")...)
	assert.Equal(t, 6, result.After.Ops, result.Program)
}

func TestJobsAndShortcutsDoNotChangeTheVerdict(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "llvm-216289")
	_, one := reduceFile(t, f.Input, append(f.Args(), "--no-explain", "-j1")...)
	_, three := reduceFile(t, f.Input, append(f.Args(), "--no-explain", "-j3")...)
	assert.Equal(t, one.Program, three.Program)
	_, exact := reduceFile(t, f.Input, append(f.Args(), "--no-explain", "--exact", "--passes=reuse-values")...)
	assert.Empty(t, exact.Stats.Shortcuts)
	assert.Less(t, exact.After.Ops, exact.Before.Ops)
	requireReproducer(t, f, tempFile(t, "result.mlir", exact.Program))
}

func TestFlagAloneFindsThePipelines(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"llvm-145514", "llvm-129529", "llvm-139491", "llvm-130016", "llvm-118790", "llvm-216903", "llvm-119852"} {
		t.Run(name, func(t *testing.T) {
			f := examples.Load(t, name)
			o, result := invokeJSON(t, "check", f.Input, "--flag="+f.Flag, "--mlir", f.Prefix)
			require.EqualValues(t, f.Kind, result.Verdict, o)
			assert.Contains(t, unwrapped(o.stdout), result.Variant.Command)
			if result.Verdict == verdict.WrongCode {
				baseline, err := inBash(t, result.Baseline.Command)
				require.NoError(t, err)
				assert.Equal(t, result.Baseline.Output, baseline)
			}
		})
	}
}

func TestWaysToGiveTheLines(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "llvm-90238")
	baseline, variant := f.Line(f.Baseline, "x.mlir"), f.Line(f.Variant, "x.mlir")
	elsewhere := strings.NewReplacer(f.Prefix+"/bin/", "", f.Prefix+"/lib/", "/their/build/lib/")
	for name, args := range map[string][]string{
		"a flag to place": {"--baseline", baseline, "--flag", "-canonicalize"},
		"bare tools":      {"--baseline", elsewhere.Replace(baseline), "--variant", elsewhere.Replace(variant), "--mlir", f.Prefix},
		"not plain":       {"--baseline", baseline + " | tail -1", "--variant", elsewhere.Replace(variant) + " | tail -1"},
		"downstream":      {"--flag=-canonicalize", "--opt", f.Prefix + "/bin/mlir-opt", "--runner", f.Prefix + "/bin/mlir-runner"},
	} {
		o, result := invokeJSON(t, append([]string{"check", f.Input}, args...)...)
		assert.Equal(t, reproduced, o.status, "%s: %s", name, o)
		assert.Equal(t, "70123\n", result.Variant.Output, name)
	}
	o := invoke(t, "", "check", f.Input, "--baseline", baseline, "--variant", variant, "--rtol=1")
	assert.Equal(t, notReproduced, o.status, o)
}

func TestTheToolchainThatReproducesIsChosen(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "llvm-145514")
	o, result := reduceFile(t, f.Input, "--flag="+f.Flag, "--mlir",
		examples.Prefix(t, 22), "--mlir", examples.Prefix(t, 19), "--mlir", f.Prefix)
	assert.Contains(t, o.stdout, "wrong code on MLIR 21")
	assert.NotContains(t, result.Program, "3x5")
	require.NotNil(t, result.Explanation)
	assert.Equal(t, []explain.Release{
		{Release: 19, Outcome: "reproduces", Ported: true},
		{Release: 21, Outcome: "reproduces"}, {Release: 22, Outcome: "same output"},
	}, result.Explanation.Releases)
	assert.True(t, result.Explanation.Folding)
	assert.Contains(t, result.Explanation.Touched, "tosa.cast")
	assert.Equal(t, explain.VariantSide, result.Explanation.WrongSide)
}

// MLIR 20 and 21 lack the example's test pass, and have the bug all the same.
func TestOtherReleasesGetThePassThatStandsForATestPass(t *testing.T) {
	t.Parallel()
	args := []string{"check", "--explain", examples.Dir("llvm-129529")}
	for release := 19; release <= 22; release++ {
		args = append(args, "--mlir", examples.Prefix(t, release))
	}
	o := invoke(t, "", args...)
	assert.Contains(t, o.stdout, "Releases: 19 reproduces; 20 reproduces; 21 reproduces once ported; 22 same output once ported")
}

func TestSometimesTheBaselineIsWrong(t *testing.T) {
	t.Parallel()
	// The first cannot be run as written. Its variant has a wrong rewrite too, which happens to undo the baseline's.
	for name, side := range map[string]explain.Side{"llvm-130016": explain.UnknownSide, "llvm-115293": explain.BaselineSide} {
		f := examples.Load(t, name)
		args := append(f.Args(), "--mlir", examples.Prefix(t, 20), "--mlir", examples.Prefix(t, 21))
		o, result := invokeJSON(t, append([]string{"check", "--explain", f.Input}, args...)...)
		assert.Equal(t, side, result.Explanation.WrongSide, o)
	}
}

func TestACrashIsReducedAndExplained(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "crash-dead-values-450")
	o, result := reduceFile(t, f.Input, append(f.Args(), "--mlir", f.Prefix)...)
	assert.Equal(t, verdict.Crash, result.Verdict, o)
	assert.LessOrEqual(t, result.After.Ops, f.BestOps*3/2)
	assert.Equal(t, []string{f.Flag}, result.Explanation.VariantPasses)
	out, _ := inBash(t, "{ "+result.Variant.Command+"; } 2>&1")
	assert.Contains(t, out, "PLEASE submit a bug report")
}

func TestUndefinedInputIsTracedAndKept(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "llvm-119852")
	const message = ":6:12: tosa.logical_left_shift shifts an i32 by 32, which breaks a REQUIRE of the TOSA specification"
	o := invoke(t, "", "sanitize", f.Input, "--mlir", f.Prefix)
	assert.Equal(t, outcome{undefinedInput, f.Input + message + "\n", ""}, o)

	o, result := reduceFile(t, f.Input, f.Args()...)
	assert.Equal(t, undefinedInput, o.status)
	assert.Contains(t, result.Reason, fmt.Sprintf("out.mlir:%d:", result.Baseline.Fault.Line))
	assert.Contains(t, strings.Split(result.Program, "\n")[result.Baseline.Fault.Line-1], "tosa.logical_left_shift")
	assert.Contains(t, result.Notes, "In the input it is "+f.Input+message+".")
	assert.Less(t, result.After.Ops, result.Before.Ops)
	assert.Equal(t, "tosa.logical_left_shift", result.Baseline.Fault.Op)

	assert.Contains(t, invoke(t, "", "sanitize", examples.Dir("llvm-90238", "input.mlir"), "--mlir", f.Prefix).stdout, ": clean")
	external := "func.func private @getuid() -> i32\nfunc.func @main() { %id = call @getuid() : () -> i32\nreturn }"
	o = invoke(t, external, "sanitize", "-", "--mlir", f.Prefix)
	assert.Equal(t, reproduced, o.status)
	assert.Contains(t, o.stdout, "unknown: ")
}

func TestAFaultyVariantIsEvidence(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "llvm-118790")
	o, result := invokeJSON(t, append([]string{"check", f.Input}, f.Args()...)...)
	assert.Equal(t, setup.Clean, result.Baseline.Sanitizer)
	assert.Equal(t, "uninitialised", result.Variant.Fault.Kind)
	assert.Contains(t, o.stdout, "passes introduce some")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "llvm-90238")
	text := f.Text(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for name, saved := range map[string]string{
		"Windows": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "mail": strings.ReplaceAll(text, "  ", "\u00a0 "),
		"UTF-16": utf16, "bytecode": examples.Opt(t, 22, text, "--emit-bytecode"),
	} {
		o := invoke(t, saved, append([]string{"-", "-o", "-", "--no-explain", "--passes=remove-ops"}, f.Args()...)...)
		require.Equal(t, reproduced, o.status, "%s: %s", name, o)
		assert.Equal(t, strings.TrimSpace(examples.Opt(t, 22, text))+"\n", o.stdout, name)
	}
}

func TestScripts(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "affine-fusion-update-50")
	script := tempFile(t, "has.sh", "#!/bin/sh\ngrep -q \"$1\" \"$2\"\n")
	o, result := reduceFile(t, f.Input, "--test", script, "--test-arg", "arith.remsi", "--mlir", f.Prefix)
	assert.Equal(t, verdict.Accepted, result.Verdict, o)
	assert.LessOrEqual(t, result.After.Ops, 4, result.Program)
	examples.Opt(t, f.Release, result.Program)

	o = invoke(t, "", "check", f.Input, "--test", script, "--test-arg", "module")
	assert.Contains(t, o.stdout, "also accepts an empty module")
	assert.Equal(t, notReproduced, invoke(t, "", "check", f.Input, "--test", script, "--test-arg", "absent").status)
	for _, broken := range []string{"no-such.sh", tempFile(t, "bad.sh", "#!/no/shell\n"), f.Input} {
		o = invoke(t, "", "check", f.Input, "--test", broken)
		assert.Equal(t, badUsage, o.status)
		assert.Contains(t, o.stderr, "test script")
	}
}

// Programs that were written for other purposes, some in dialects that no toolchain here reads.
func TestScriptsOnRealPrograms(t *testing.T) {
	t.Parallel()
	var files []string
	for _, directory := range []string{"runnable", "downstream"} {
		found, err := filepath.Glob(filepath.Join(examples.Shared(t, "syntax", directory), "*", "*.mlir"))
		require.NoError(t, err)
		files = append(files, found...)
	}
	step := 25
	if os.Getenv("ALL_FILES") != "" {
		step = 1
	}
	for i := 0; i < len(files); i += step {
		t.Run(filepath.Base(files[i]), func(t *testing.T) {
			m, err := mlirtext.Parse(files[i], readFile(t, files[i]))
			require.NoError(t, err)
			var names []string
			for op := range m.Ops() {
				names = append(names, op.Name)
			}
			script := tempFile(t, "has.sh", fmt.Sprintf("#!/bin/sh\ngrep -qF '%s' \"$1\"\n", names[len(names)*2/3]))
			o, result := reduceFile(t, files[i], "--test", script, "--mlir", examples.Prefix(t, 22))
			require.Equal(t, reproduced, o.status, o)
			if before, after := result.Before.Ops, result.After.Ops; before > 20 {
				assert.Less(t, after, before, result.Program)
			}
			assert.Less(t, result.After.Bytes, result.Before.Bytes, result.Program)
			reduced, err := mlirtext.Parse("the result", result.Program)
			require.NoError(t, err)
			assert.LessOrEqual(t, undefinedUses(reduced), undefinedUses(m), result.Program)
			if result.Release != 0 {
				examples.Opt(t, 22, result.Program, "--allow-unregistered-dialect")
			}
		})
	}
}

func undefinedUses(m *mlirtext.Module) int {
	users := m.Users()
	for op := range m.Ops() {
		for v := range op.Values() {
			delete(users, v)
		}
	}
	return len(users)
}

// MLIR 19 folds this op to whatever is in memory.
func TestAFolderThatReadsJunkIsBlamed(t *testing.T) {
	const argmax = `func.func private @printMemrefI64(tensor<*xi64>)
func.func @main() {
  %x = "tosa.const"() <{value = dense<0.0> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
  %at = tosa.argmax %x {axis = 1 : i32} : (tensor<1x1x1x1xf32>) -> tensor<1x1x1xi64>
  %any = tensor.cast %at : tensor<1x1x1xi64> to tensor<*xi64>
  call @printMemrefI64(%any) : (tensor<*xi64>) -> ()
  return
}`
	issue, on19 := filepath.Join(t.TempDir(), "issue.md"), "--mlir="+examples.Prefix(t, 19)
	o, result := invokeJSON(t, "check", tempFile(t, "in.mlir", argmax), "--flag=-canonicalize", on19, "--report", issue)
	require.Equal(t, verdict.WrongCode, result.Verdict, o)
	// Two compilations may well find the same junk. Either way, the lowering is blamed and the flag is not.
	if result.Varies {
		assert.Equal(t, []string{"-tosa-to-linalg"}, result.Explanation.Suspects, o)
	} else {
		assert.Equal(t, explain.BaselineSide, result.Explanation.WrongSide, o)
	}
}

func TestACompilerThatDisagreesWithItself(t *testing.T) {
	const program = "func.func @main() {\n  %0 = arith.constant 123456789 : i32\n  vector.print %0 : i32\n  return\n}\n"
	// The injected fault: after -cse the constant is the process ID.
	const wrapper = `#!/bin/sh
case "$*" in *cse*) ;; *) exec %[1]s/bin/mlir-opt "$@" ;; esac
out=$(%[1]s/bin/mlir-opt "$@") || exit
printf '%%s\n' "$out" | sed "s/123456789/$$/"
`
	prefix := examples.Prefix(t, 22)
	tools := []string{"--mlir", prefix, "--opt", tempFile(t, "varying-opt", fmt.Sprintf(wrapper, prefix))}
	issue := filepath.Join(t.TempDir(), "issue.md")
	const run = " -convert-vector-to-llvm -convert-to-llvm | " +
		"mlir-runner -e main -entry-point-result=void -shared-libs=libmlir_c_runner_utils.so"
	commands := []string{"--baseline", "mlir-opt in.mlir" + run, "--variant", "mlir-opt in.mlir -cse" + run}

	o, result := invokeJSON(t, slices.Concat([]string{"check", tempFile(t, "in.mlir", program), "--report", issue}, commands, tools)...)
	require.Equal(t, verdict.WrongCode, result.Verdict, o)
	assert.True(t, result.Varies, o)
	assert.Equal(t, []string{"-cse"}, result.Explanation.Suspects)
	assert.Equal(t, 1, strings.Count(o.stdout, "mlir-runner"), "one command is shown")

	o, result = invokeJSON(t, append([]string{"check", issue}, tools...)...)
	assert.True(t, result.Varies, o)
}

func TestManySmallFunctionsAreRunTogether(t *testing.T) {
	t.Parallel()
	var harmless strings.Builder
	for i := range 20 {
		fmt.Fprintf(&harmless, `func.func @adds%d(%%x: i32) -> i32 {
  %%zero = arith.constant 0 : i32
  %%n = arith.constant %d : i32
  %%y = arith.addi %%x, %%zero : i32
  %%z = arith.addi %%y, %%n : i32
  return %%z : i32
}
`, i, i)
	}
	const truncates = `func.func @truncates(%x: index) -> index {
  %narrow = arith.index_castui %x : index to i16
  %back = arith.index_castui %narrow : i16 to index
  return %back : index
}
`
	prefix := examples.Prefix(t, 22)
	log := filepath.Join(t.TempDir(), "starts")
	counting := tempFile(t, "mlir-opt", fmt.Sprintf("#!/bin/sh\necho >> %s\nexec %s/bin/mlir-opt \"$@\"\n", log, prefix))
	o := invoke(t, harmless.String(), "check", "-", "--flag=-canonicalize", "--mlir", prefix, "--opt", counting)
	assert.Equal(t, notReproduced, o.status, o)
	assert.Contains(t, o.stdout, "20 with no difference")
	assert.Less(t, strings.Count(readFile(t, log), "\n"), 100, "each alone takes about twenty")

	four := strings.Join(strings.SplitAfter(harmless.String(), "}\n")[:4], "")
	o, result := invokeJSON(t, "check", tempFile(t, "a.mlir", four+truncates), "--flag=-canonicalize", "--mlir", prefix)
	assert.Equal(t, verdict.WrongCode, result.Verdict, o)
	assert.Equal(t, "truncates", result.Harness.Entry)

	// A part that is cleared with others does not end the search among the parts.
	parts := strings.ReplaceAll(four, "}\n", "}\n// -----\n") + truncates
	o, result = invokeJSON(t, "check", tempFile(t, "a.mlir", parts), "--flag=-canonicalize", "--mlir", prefix)
	assert.Equal(t, verdict.WrongCode, result.Verdict, o)
}

func TestAScriptThatRunsTheProgramGetsCuts(t *testing.T) {
	t.Parallel()
	f := examples.Load(t, "scf-peel-front-300")
	o, result := reduceFile(t, f.Input, "--test", outputsDiffer(t, f), "--mlir", f.Prefix)
	require.Equal(t, verdict.Accepted, result.Verdict, o)
	assert.LessOrEqual(t, result.After.Ops, f.BestOps*3/2, result.Program)
	assert.Less(t, result.Checks, 90)

	_, judged := invokeJSON(t, "check", tempFile(t, "a.mlir", result.Program), "--flag="+f.Flag, "--mlir", f.Prefix)
	assert.Equal(t, verdict.WrongCode, judged.Verdict)
}

// The script compares the outputs as they are, so for it any program that prints a memref differs.
func TestAScriptIsNotShownAddressesThatTheInputLacks(t *testing.T) {
	t.Parallel()
	const storesOnce = `func.func @f(%m: memref<1xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i32
  scf.for %i = %c1 to %n step %c1 {
    memref.store %five, %m[%c0] : memref<1xi32>
  }
  return
}
memref.global @cell : memref<1xi32> = dense<2>
func.func @main() {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @cell : memref<1xi32>
  call @f(%m, %c0) : (memref<1xi32>, index) -> ()
  %v = memref.load %m[%c0] : memref<1xi32>
  vector.print %v : i32
  return
}
`
	f := examples.Load(t, "scf-peel-front-300")
	o, result := reduceFile(t, tempFile(t, "a.mlir", storesOnce), "--test", outputsDiffer(t, f), "--mlir", f.Prefix)
	assert.Contains(t, result.Program, "scf.for", o)
	assert.NotContains(t, result.Program, "printMemref")
}

// outputsDiffer returns the plainest script for a finding.
func outputsDiffer(t *testing.T, f examples.Finding) string {
	t.Helper()
	const script = "#!/bin/bash\nset -o pipefail\na=$(%s) && b=$(%s) && [ \"$a\" != \"$b\" ]\n"
	return tempFile(t, "differs.sh", fmt.Sprintf(script, f.Line(f.Baseline, `"$1"`), f.Line(f.Variant, `"$1"`)))
}

// The injected crash fails to show the first three times that the program comes in generic form.
func TestACrashThatMissesAFewRunsIsStillReducedInGenericForm(t *testing.T) {
	t.Parallel()
	const wrapper = `#!/bin/bash
input=$(cat)
if [[ $* == *cse* && $input == *arith.addi* ]]; then
  [[ $input == *'"arith.addi"'* ]] && echo >> %[1]s && (($(wc -l < %[1]s) <= 3)) || kill -SEGV $$
fi
exec %[2]s/bin/mlir-opt "$@" <<< "$input"
`
	opt := tempFile(t, "mlir-opt", fmt.Sprintf(wrapper, filepath.Join(t.TempDir(), "runs"), examples.Prefix(t, 22)))
	o, result := reduceFile(t, tempFile(t, "a.mlir", harmless), "--variant", opt+" a.mlir -cse", "--no-explain", "-j1")
	require.Equal(t, verdict.Crash, result.Verdict, o)
	assert.NotContains(t, o.stdout, "reduced in custom form")
}

// MLIR 19 expands a ceildivsi into code that traps on one defined input, and is wrong on a few others.
func TestAnInputThatTheBaselineTrapsOnDoesNotCostTheOthers(t *testing.T) {
	const divides = "func.func @f(%a: i8, %b: i8) -> i8 {\n  %0 = arith.ceildivsi %a, %b : i8\n  return %0 : i8\n}\n"
	o, result := invokeJSON(t, "check", tempFile(t, "a.mlir", divides), "--flag=-arith-expand", "--mlir", examples.Prefix(t, 19))
	assert.Equal(t, verdict.WrongCode, result.Verdict, o)
}
