package issue

import (
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/source"
	"mlir-reduce-diff/reduce/task"
)

const (
	program = "func.func @main() {\n  %0 = arith.constant dense<1> : vector<2xi32>\n\n  vector.print %0 : vector<2xi32>\n  return\n}\n"
	other   = "func.func @main() {\n  return\n}\n"

	run  = "mlir-runner -e main -entry-point-result=void"
	good = "mlir-opt a.mlir -lower-a -lower-b | " + run
	bad  = "mlir-opt a.mlir -cse -lower-a -lower-b | " + run
	both = "baseline -lower-a -lower-b; variant -cse -lower-a -lower-b"

	reproducer = "{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: \"builtin.module(func.func(cse{a=1}))\",\n" +
		"      disable_threading: false,\n      verify_each: true\n    }\n  }\n#-}\n"
)

func fenced(blocks ...string) string {
	var out strings.Builder
	for _, b := range blocks {
		out.WriteString("```\n" + strings.TrimSuffix(b, "\n") + "\n```\n\n")
	}
	return out.String()
}

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n\n"
}

// outline names the passes of each part of a request.
func outline(r task.Request) string {
	var parts []string
	add := func(name string, there bool, passes []pipeline.Pass) {
		for _, pass := range passes {
			name += " " + pass.String()
		}
		if there {
			parts = append(parts, name)
		}
	}
	add("baseline", !r.Baseline.Empty(), r.Baseline.Passes())
	add("variant", !r.Variant.Empty(), r.Variant.Passes())
	add("flags", len(r.Flags) > 0, r.Flags)
	return strings.Join(parts, "; ")
}

var forms = map[string]struct{ text, want string }{
	"fenced":        {fenced(program, good, bad), both},
	"variant first": {"Correct:\n" + fenced(bad) + "Wrong:\n" + fenced(good, program), both},
	"indented":      {"Program:\n\n" + prefixed("    ", program) + "Run:\n\n" + prefixed("    ", good+"\n"+bad), both},
	"inline": {
		fenced(program) + "Compare `" + good + "` with ``" + strings.Replace(bad, " ", "\n", 1) + "``; `mlir-opt` is new.", both,
	},
	"inline with a path": {fenced(program) + "`/b/" + good + "`\n\n**`/b/" + strings.Replace(bad, "| ", "|\n/b/", 1) + "`**", both},
	"placeholders": {
		fenced(program, "<build>/bin/"+good+" -shared-libs=<build>/libmlir_runner_utils.so", "…/"+bad+" -shared-libs=…"), both,
	},
	"pipeline without quotes": {
		fenced(program, good, "mlir-opt -pass-pipeline=builtin.module(cse, func.func(lower-a),lower-b) a.mlir | "+run), both,
	},
	"nickname": {fenced(program, "mlir-opt a.mlir --inliner -inliner-x"), "flags -inline -inliner-x"},
	"no markup": {
		"This is odd.\n\n" + program + "\nmlir-opt gets it wrong with -cse.\n" + good + "\n1\n" + bad + "\n2\n", both,
	},
	"quoted":        {prefixed("> ", fenced(program, good, bad)), both},
	"in a list":     {"1. Save\n" + prefixed("   ", fenced(program)) + "2. Run\n" + prefixed("   ", fenced(good, bad)), both},
	"details":       {"<details><summary>a.mlir</summary>\n" + fenced(program) + "</details>\n" + fenced(good, bad), both},
	"glued fence":   {"```\n" + strings.TrimSpace(program) + "```\n\n```" + good + "\n```\n" + fenced(bad), both},
	"gh issue view": {"title:\t[mlir] `-cse` is wrong\nstate:\tOPEN\nlabels:\tmlir\n--\n" + fenced(program, good, bad), both},
	"mail": {
		"<table><tr><td>1</td></tr></table>\n<pre>\n    Hello\n\n" + strings.ReplaceAll(fenced(program, good, bad),
			" -", "\u00a0-") + "</pre>",
		both,
	},
	"escaped mail": {"<pre>\n" + html.EscapeString(fenced(program, good, bad)) + "</pre>", both},
	"web page": {`<div><pre class="x"><code><span class="k">` + html.EscapeString(program) + "</span></code></pre></div><p>Try <code>" +
		good + "</code> and <code>" + bad + "</code></p>", both},
	"session": {
		fenced("$ cd build\n$ cat a.mlir\n" + program + "$ " + good + "\nhello world\nme@box:~/b$ " + bad + "\n-nan\n$ echo $?\n0"), both,
	},
	"one block":     {fenced(program + "\n# good\n" + good + "\n( 1, 1 )\n# bad\n" + bad + "\n-1"), both},
	"here-document": {fenced("cat > a.mlir <<'EOF'\n" + program + "EOF\n" + good + "\n" + bad), both},
	"broken lines": {fenced(program, "mlir-opt a.mlir \\ \n -lower-a\n -lower-b |\n"+run,
		"mlir-opt a.mlir -pass-pipeline='builtin.module(\n cse,\n lower-a,lower-b)'\n | "+run), both},
	"files between blocks": {fenced(program, "mlir-opt a.mlir -lower-a -lower-b -o /tmp/1.mlir",
		"mlir-opt a.mlir -cse -lower-a -lower-b > 2.mlir",
		run+" /tmp/1.mlir", run+" < 2.mlir"), both},
	"shared first step": {fenced(program, "mlir-opt a.mlir -x -o t.mlir\nmlir-opt t.mlir -z | "+run+"\nmlir-opt t.mlir -y -z | "+run),
		"baseline -x -z; variant -x -y -z"},
	"variables": {
		fenced(program, "export OPT=/b/mlir-opt\nLOW=\"-lower-a -lower-b\"", "$OPT a.mlir $LOW | "+run, "${OPT} a.mlir -cse $LOW | "+run),
		both,
	},
	"windows": {fenced(program,
		`C:\b\mlir-opt.exe .\a.mlir -lower-a ^`+"\n"+`-lower-b | C:\b\mlir-runner.exe -shared-libs=C:\b\mlir_c_runner_utils.dll`,
		`PS C:\b> `+bad), both},
	"how it was built": {
		fenced("cmake -G Ninja ../llvm\nninja mlir-opt mlir-runner", "$ mlir-opt --version\nLLVM 21", program, good, bad), both,
	},
	"IR after the pass": {fenced(program, "mlir-opt a.mlir -cse", other, good, bad), both},
	"program by name":   {"b.mlir works:\n" + fenced(other) + "a.mlir does not:\n" + fenced(program, good, bad), both},
	"quoted diagnostic": {fenced("a.mlir:2:3: error: no\n  %0 = arith.constant 1 : i32\n  ^", program, good, bad), both},
	"three commands":    {fenced(program, bad, strings.Replace(bad, "-cse", "-x -y", 1), good), both},
	"heading breaks a tie": {fenced(program) + "Wrong:\n" + fenced("mlir-opt a.mlir -x | "+run) + "Expected:\n" +
		fenced("mlir-opt a.mlir -y | "+run),
		"baseline -y; variant -x"},
	"RUN lines": {fenced("// RUN: mlir-opt %s -lower-a -lower-b \\\n// RUN: | " + run +
		" -shared-libs=%mlir_c_runner_utils | FileCheck %s\n" +
		"// RUN: mlir-opt %s -cse -lower-a -lower-b | " + run + " \\\n// RUN: | FileCheck %s\n" + program), both},

	"commands in comments":    {fenced("// Fine:\n// " + good + "\n// Not fine: `" + bad + "`\n" + program), both},
	"comment over two lines":  {fenced(program + "// Run with: /b/mlir-opt a.mlir -x \\\n//   -y"), "flags -x -y"},
	"command after a lead-in": {fenced(program) + "**Command:** mlir-opt a.mlir -x -y", "flags -x -y"},
	"no pass at all":          {fenced(program, "mlir-opt a.mlir"), "variant"},
	"one flag":                {"`mlir-opt -cse a.mlir` is wrong\n" + fenced(program), "flags -cse"},
	"IR with and without":     {fenced(program, "mlir-opt a.mlir -x", "mlir-opt a.mlir -x -cse"), "flags -cse"},
	"one run, named pass":     {"Only with -cse.\n" + fenced(program, bad), both},
	"one run, pass to add":    {"Add `-cse` and it prints `-1`.\n" + fenced(program, good), "baseline -lower-a -lower-b; flags -cse"},
	"one run, pass shown":     {fenced(program, "mlir-opt a.mlir -cse", bad), both},
	"one run that crashes":    {"It segfaults.\n" + fenced(program, bad), "variant -cse -lower-a -lower-b"},
	"crash": {
		fenced(program, "$ mlir-opt a.mlir -cse\nmlir-opt: /a/b.cpp:1: Assertion `x' failed.\n0.\tProgram arguments: "+
			"mlir-opt a.mlir -cse\n8  mlir-opt 0x1"),
		"variant -cse",
	},
	"stack dump alone":       {fenced(program, "Stack dump:\n0.\tProgram arguments: /b/mlir-opt a.mlir -cse"), "variant -cse"},
	"reproducer":             {program + reproducer, "variant -cse=a=1"},
	"reproducer in a report": {fenced(program+reproducer, "mlir-opt --run-reproducer a.mlir"), "variant -cse=a=1"},
}

func TestReadKnowsTheFormsOfReports(t *testing.T) {
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			require.True(t, Is("stdin", form.text))
			r, err := Read(form.text, task.Request{Name: "stdin"}, false)
			require.NoError(t, err)
			assert.Equal(t, form.want, outline(r))
			assert.Equal(t, strings.Fields(program), strings.Fields(source.BareCode(r.Program)))
			assert.True(t, r.Foreign)
			assert.NotNil(t, r.Vet)
		})
	}
}

func TestProgramsAreNotReports(t *testing.T) {
	for _, text := range []string{
		"", program, "func.func @main( {\n", "modul {\n}", "ML\xefR\n```\n",
		"// RUN: " + good + "\n// ```\n// <pre>\n// mlir_reproducer: {}\n" + program,
		`vector.print str "x ` + good + `"`, "%my-opt = arith.constant -1 : i32\n%a-runner = a.b %my-opt <x>",
	} {
		assert.False(t, Is("a.mlir", text), text)
	}
	assert.False(t, Is("a.md", program))
	assert.True(t, Is("a.md", "It is broken."))
}

func TestReadKeepsLinesAndMistakes(t *testing.T) {
	for _, broken := range []string{"func.func @main() {\n  return\n", "fnc.func main( {\n}\n", "func.func @main() {\n}}\noops\n"} {
		r, err := Read("Look:\n\n"+fenced(broken, good, bad), task.Request{}, false)
		require.NoError(t, err)
		assert.Equal(t, "\n\n\n"+broken, r.Program)
	}
}

func TestReadSaysWhatIsMissing(t *testing.T) {
	for text, want := range map[string]string{
		fenced(good, bad): "no MLIR program",
		fenced(program):   "--flag",
		fenced(program, "mlir-opt a.mlir --run-reproducer"): "no stored pipeline",
	} {
		_, err := Read(text, task.Request{Name: "issue.md"}, false)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "issue.md: ")
	}
}

func TestFlagsCompleteAReport(t *testing.T) {
	own, err := compilers.Parse("/my/own-opt a.mlir -mine | /my/own-runner", "a.mlir")
	require.NoError(t, err)
	for _, c := range []struct {
		given      task.Request
		text, want string
	}{
		{task.Request{Flags: []pipeline.Pass{{Name: "cse"}}}, fenced(program), "flags -cse"},
		{task.Request{Flags: []pipeline.Pass{{Name: "cse"}}}, fenced(program, bad), both},
		{task.Request{Flags: []pipeline.Pass{{Name: "x"}}}, fenced(program, good, bad), "baseline -lower-a -lower-b; flags -x"},
		{task.Request{Baseline: own}, fenced(program, bad), "baseline -mine; variant -cse -lower-a -lower-b"},
		{task.Request{Variant: own}, fenced(program, good, bad), "baseline -lower-a -lower-b; variant -mine"},
		{task.Request{Baseline: own, Variant: own}, fenced(program, "sudo "+bad), "baseline -mine; variant -mine"},
		{task.Request{Script: []string{"test.sh"}}, fenced(program, bad), ""},
	} {
		r, err := Read(c.text, c.given, true)
		require.NoError(t, err)
		assert.Equal(t, c.want, outline(r))
		assert.Equal(t, len(c.given.Flags) > 0, r.Foreign, "the user's tools stay")
		assert.Nil(t, r.Vet)
	}
}

func TestNothingIsLeftOfTheReportersMachine(t *testing.T) {
	r, err := Read(fenced(program, "/x/mlir-opt-19 /x/a.mlir -debug -split-input-file -x | timeout 1 /x/mlir-cpu-runner -O3 -o /x/out",
		"mlir-opt /x/a.mlir -x -y | MALLOC_PERTURB_=1 mlir-runner -shared-libs /x/libmlir_async_runtime.dylib"), task.Request{}, false)
	require.NoError(t, err)
	assert.Equal(t, "mlir-opt -x | mlir-runner -O3 -shared-libs='$MLIR_LIB/libmlir_runner_utils.so' "+
		"-shared-libs='$MLIR_LIB/libmlir_c_runner_utils.so'", r.Baseline.Shell(""))
	assert.Equal(t, "mlir-opt -x -y | MALLOC_PERTURB_=1 mlir-runner -shared-libs='$MLIR_LIB/libmlir_async_runtime.so'", r.Variant.Shell(""))
}

func TestShortenedLibrariesAreTheRunnersOwn(t *testing.T) {
	const utils, cUtils = "$MLIR_LIB/libmlir_runner_utils.so", "$MLIR_LIB/libmlir_c_runner_utils.so"
	for written, want := range map[string][]string{
		".../libmlir_runner_utils.so":    {utils},
		"...libmlir_runner_utils.so":     {utils},
		"libmlir_c_runner_utils":         {cUtils},
		"c_runner_utils.so":              {cUtils},
		"~/b/mlir_c_runner":              {cUtils},
		"$LIB/...":                       {utils, cUtils},
		"$LIBS":                          {utils, cUtils},
		"c_runner_utils.so,/path/to/...": {cUtils, utils},
	} {
		r, err := Read(fenced(program, good, bad+" -shared-libs="+written), task.Request{}, false)
		require.NoError(t, err, written)
		runner, _ := r.Variant.Runner()
		assert.Equal(t, want, runner.Libraries, written)
	}
}

func FuzzRead(f *testing.F) {
	for _, form := range forms {
		f.Add(form.text)
	}
	for _, report := range openReports {
		f.Add(report.text)
	}
	for command := range refusedCommands {
		f.Add(fenced(program, good, command))
	}
	f.Fuzz(func(t *testing.T, text string) {
		Is("issue.md", text)
		r, err := Read(text, task.Request{}, false)
		if err != nil {
			return
		}
		require.Less(t, len(r.Otherwise), mostReadings)
		for _, reading := range append(r.Otherwise, r) {
			requireVetted(t, reading)
		}
	})
}

func requireVetted(t *testing.T, r task.Request) {
	t.Helper()
	require.True(t, r.Foreign)
	require.True(t, r.Embedded)
	require.NotNil(t, r.Vet)
	require.Empty(t, r.Script)
	for _, line := range []pipeline.Command{r.Baseline, r.Variant} {
		require.True(t, line.Empty() || line.Plain())
		for _, stage := range line.Stages {
			require.Contains(t, []string{optName, runnerName}, stage.Tool)
			stage.Libraries = nil
			for _, arg := range stage.Command("", pipeline.Conditions{}).Args {
				require.NotRegexp(t, `^@|/|^-+(load-|(run-reproducer|o)(=|$))`, arg)
			}
		}
	}
	for _, pass := range r.Flags {
		require.NoError(t, vetPass(pass))
	}
}
