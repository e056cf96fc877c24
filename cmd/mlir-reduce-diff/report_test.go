package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/task"
)

func TestReportsThatPeopleSend(t *testing.T) {
	t.Parallel()
	rows := strings.Split(strings.TrimSpace(readFile(t, examples.Shared(t, "reports", "expected.tsv"))), "\n")
	for _, row := range rows[1:] {
		fields := strings.Split(row, "\t")
		t.Run(fields[0], func(t *testing.T) {
			release, err := strconv.Atoi(fields[1])
			require.NoError(t, err)
			text := readFile(t, examples.Shared(t, "reports", fields[0]))
			o := invoke(t, text, "check", "-", "--mlir", examples.Prefix(t, release))
			assert.Equal(t, fields[2], strconv.Itoa(int(o.status)), o)

			// The same request gives the same verdict, so the tools need not run again.
			read := func(saved string) (task.Request, error) {
				_, decoded, err := console{stdin: strings.NewReader(saved)}.read(standardStream)
				require.NoError(t, err)
				require.True(t, issue.Is("stdin", decoded))
				return issue.Read(decoded, task.Request{}, true)
			}
			want, wantErr := read(text)
			text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
			crlf := strings.ReplaceAll(text, "\n", "\r\n")
			utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
			require.NoError(t, err)
			for _, saved := range []string{crlf, "\ufeff" + text, utf16} {
				got, err := read(saved)
				assert.Equal(t, wantErr, err)
				assert.Equal(t, want, got)
			}
		})
	}
}

// pasteIntoBash runs a script in a directory, with a toolchain set up as a report asks.
func pasteIntoBash(t *testing.T, dir, prefix, script string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "PATH="+prefix+"/bin:"+os.Getenv("PATH"), "MLIR_LIB="+prefix+"/lib", "LLVM_DISABLE_SYMBOLIZATION=1")
	out, err := cmd.Output()
	return string(out), err
}

func TestWrittenReportsAndTests(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		command, example string
		fixedIn          int
	}{{"reduce", "llvm-145514", 22}, {"check", "llvm-118790", 0}, {"check", "llvm-216903", 0}, {"check", "llvm-119852", 0}} {
		t.Run(c.example, func(t *testing.T) {
			f, dir := examples.Load(t, c.example), t.TempDir()
			issue, lit := filepath.Join(dir, "issue.md"), filepath.Join(dir, "test.mlir")
			input := tempFile(t, "input.mlir", f.Text(t))
			o, result := invokeJSON(t,
				append([]string{c.command, input, "--mlir", f.Prefix, "--report", issue, "--lit", lit}, f.Args()...)...)
			require.EqualValues(t, f.Kind, result.Verdict, o)
			require.Equal(t, statusOf(result.Verdict), o.status, o)
			text := readFile(t, issue)
			for _, local := range []string{filepath.Dir(dir), f.Prefix} {
				assert.NotContains(t, text, local)
			}

			o, again := invokeJSON(t, "check", issue, "--mlir", f.Prefix)
			assert.Equal(t, result.Verdict, again.Verdict, o)

			if result.Verdict == verdict.UndefinedInput {
				assert.NoFileExists(t, lit)
				return
			}
			blocks := func(language string) [][]string {
				return regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1)
			}
			require.NoError(t, os.WriteFile(filepath.Join(dir, task.PortableFile), []byte(blocks("mlir")[0][1]), 0o600))
			variant, err := pasteIntoBash(t, dir, f.Prefix, blocks("sh variant")[0][1])
			assert.Equal(t, result.Verdict == verdict.Crash, err != nil, err)
			if result.Verdict == verdict.WrongCode {
				baseline, err := pasteIntoBash(t, dir, f.Prefix, blocks("sh baseline")[0][1])
				require.NoError(t, err)
				assert.Equal(t, result.Baseline.Output, output.MaskAddresses(baseline))
				// Memory that was never written may hold the right answer by chance.
				assert.True(t, result.Variant.Fault != nil || output.Tolerance{}.Differ(baseline, variant))
			}

			assert.False(t, passesAsLitTest(t, lit, f.Prefix))
			if c.fixedIn != 0 {
				assert.True(t, passesAsLitTest(t, lit, examples.Prefix(t, c.fixedIn)), readFile(t, lit))
			}
		})
	}
}

func TestReproducerFromMLIROpt(t *testing.T) {
	t.Parallel()
	f, path := examples.Load(t, "llvm-216903"), filepath.Join(t.TempDir(), "reproducer.mlir")
	_, err := pasteIntoBash(t, f.Dir, f.Prefix, "mlir-opt input.mlir "+f.Flag+" --mlir-pass-pipeline-crash-reproducer="+path)
	require.Error(t, err)
	o, result := invokeJSON(t, "check", path, "--mlir", f.Prefix)
	assert.Equal(t, verdict.Crash, result.Verdict, o)
	assert.NotContains(t, result.Program, "mlir_reproducer")
}

func TestTrustLiftsTheLimitsOnAReportsProgram(t *testing.T) {
	t.Parallel()
	const issue = "`mlir-opt a.mlir -convert-to-llvm | mlir-runner -entry-point-result=void` crashes:\n```\nfunc.func private @getpid()\n" +
		"func.func @main() {\n  call @getpid() : () -> ()\n  return\n}\n```\n"
	args := []string{"check", "-", "--mlir", examples.Prefix(t, 22)}
	o := invoke(t, issue, args...)
	assert.Equal(t, badUsage, o.status)
	assert.Contains(t, o.stderr, "@getpid")
	assert.Equal(t, notReproduced, invoke(t, issue, append(args, "--trust")...).status)
}

func TestSyntaxErrorsHaveTheReportsLine(t *testing.T) {
	t.Parallel()
	o := invoke(t, "`mlir-opt a.mlir -cse`\n\n```\nfunc.func @f() {\n  return )\n}\n```\n", "check", "-", "--mlir", examples.Prefix(t, 22))
	assert.Contains(t, o.String(), "stdin:5:")
}

// Tools run in private directories that are removed, so the trace has to be left somewhere else.
func TestAReportsOtherCommandsNeverRun(t *testing.T) {
	t.Parallel()
	f, trace := examples.Load(t, "llvm-216903"), filepath.Join(t.TempDir(), "trace")
	for _, command := range []string{
		"mlir-opt a.mlir -cse; touch %s",
		"mlir-opt a.mlir -cse $(touch %s)", "mlir-opt a.mlir -cse | tee %s", "mlir-opt a.mlir -cse `touch %s`",
		"mlir-opt a.mlir -cse -o %s", "mlir-opt a.mlir -cse > %s", "mlir-opt a.mlir -cse -log-actions-to=%s",
	} {
		command = fmt.Sprintf(command, trace)
		invoke(t, "It crashes:\n```sh\n"+command+"\n```\n```mlir\n"+f.Text(t)+"```\n", "check", "-", "--mlir", f.Prefix)
		require.NoFileExists(t, trace, command)
	}
	// The user's own command does leave it, so the check above can fail.
	own := "mlir-opt a.mlir -cse; touch " + trace
	invoke(t, "", "check", f.Input, "--baseline", own, "--variant", own, "--mlir", f.Prefix)
	assert.FileExists(t, trace)
}
