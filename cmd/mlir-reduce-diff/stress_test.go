package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/task"
)

// processesIn lists the processes that work in a directory or below it.
func processesIn(dir string) []string {
	var found []string
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if cwd, _ := os.Readlink(link); strings.HasPrefix(cwd, dir) {
			found = append(found, link)
		}
	}
	return found
}

func TestSignalsAtRandomMoments(t *testing.T) {
	f := examples.Load(t, "scf-peel-front-300")
	input := tempFile(t, "input.mlir", f.Text(t))
	start := func(output, scratch string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, append(f.Args(), input, "-o", output, "--mlir", f.Prefix)...)
		cmd.Env = append(cmd.Environ(), "TMPDIR="+scratch)
		require.NoError(t, cmd.Start())
		return cmd
	}
	began := time.Now()
	require.NoError(t, start(filepath.Join(t.TempDir(), "out.mlir"), t.TempDir()).Wait())
	whole := time.Since(began)

	random, checked := rand.New(rand.NewPCG(7, 7)), map[string]bool{}
	for i := range 12 {
		signal := []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL}[i%3]
		scratch, output := t.TempDir(), filepath.Join(t.TempDir(), "out.mlir")
		cmd := start(output, scratch)
		time.Sleep(time.Duration(random.Int64N(int64(whole))))
		_ = cmd.Process.Signal(signal)
		_ = cmd.Wait()

		// A signal may come before the handler is in place, or after the work is done.
		assert.Contains(t, []int{int(interrupted), int(reproduced), -1}, cmd.ProcessState.ExitCode())
		assert.Equal(t, f.Text(t), readFile(t, input))
		if signal == syscall.SIGKILL {
			assert.Eventually(t, func() bool { return len(processesIn(scratch)) == 0 }, time.Minute, 10*time.Millisecond)
		} else {
			left, _ := os.ReadDir(scratch)
			assert.Empty(t, left)
			assert.Empty(t, processesIn(scratch))
		}
		if text, err := os.ReadFile(output); err == nil && !checked[string(text)] {
			checked[string(text)] = true
			requireReproducer(t, f, output)
		}
	}
}

// The tool stalls on the first candidates, so the time runs out in the search, however fast the machine is.
func TestMaxTimeKeepsATrueResult(t *testing.T) {
	f, issue := examples.Load(t, "llvm-90238"), filepath.Join(t.TempDir(), "issue.md")
	args := faultyTool(t, f, `grep -q 'value = 0 :' $in && sleep 600`)
	o, result := reduceFile(t, f.Input,
		append(args, "--max-time=12s", "--timeout=10m", "--passes=simplify-constants", "--report", issue)...)
	assert.Equal(t, reproduced, o.status, o)
	assert.Equal(t, task.StoppedByMaxTime, result.Stopped)
	assert.Contains(t, readFile(t, issue), "cut short")
	assert.NotContains(t, result.Program, `"func.func"`, "the result is in custom form")
	requireReproducer(t, f, tempFile(t, "result.mlir", result.Program))
}

func TestBadUsageAndBadInput(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	input := tempFile(t, "input.mlir", f.Text(t))
	link := filepath.Join(t.TempDir(), "link.mlir")
	require.NoError(t, os.Symlink(input, link))
	file := func(text string) string { return tempFile(t, "bad.mlir", text) }
	for want, args := range map[string][]string{
		"is the input":                {input, "-o", link},
		"no such file or directory":   {input, "-o", "/no/such/directory/out.mlir"},
		"it is a directory":           {input, "--json", t.TempDir()},
		"two outputs":                 {input, "-o", "-", "--json", "-"},
		"no space left on device":     {input, "-o", "/dev/full"},
		"has no pass \"nope\"":        {input, "--passes=nope"},
		"does not go with":            {input, "--variant=mlir-opt"},
		"is not a time":               {input, "--timeout=soon"},
		"holds no operations":         {file("// nothing\n")},
		"bad.mlir:4:19: '{' is not":   {file(f.Text(t)[:len(f.Text(t))-3])},
		"bad.mlir:1:1: expected":      {file("\x89PNG\r\n\x1a\n\xff\xfe")},
		"byte-order mark":             {file(strings.Join(strings.Split(f.Text(t), ""), "\x00"))},
		"nested more than 500 deep":   {file(strings.Repeat("module {\n", 100_000))},
		"larger than the limit of 25": {"/dev/zero"},
	} {
		o := invoke(t, "", append(args, "--flag=-canonicalize", "--mlir", f.Prefix)...)
		assert.Equal(t, badUsage, o.status, "%s: %s", want, o)
		assert.Contains(t, o.stderr, want)
	}
	assert.Equal(t, f.Text(t), readFile(t, input))
}

func TestAwkwardPaths(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	text := f.Text(t)
	t.Chdir(t.TempDir())
	const prefix, name = `my "llvm's" $build`, `-it's a "$(bug)".mlir`
	require.NoError(t, os.Symlink(f.Prefix, prefix))
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	o := invoke(t, "", "--flag=-canonicalize", "--mlir", prefix, "--no-explain", "--", name)
	require.Equal(t, reproduced, o.status, o)
	require.FileExists(t, strings.Replace(name, ".mlir", ".reduced.mlir", 1))
	_, line, _ := strings.Cut(o.stdout, "\nBaseline:\n")
	line, _, _ = strings.Cut(line, "\nVariant:")
	out, err := inBash(t, line)
	require.NoError(t, err, line)
	assert.NotEmpty(t, out)
}

// faultyTool returns the flags for a finding whose mlir-opt first runs a shell fragment, with its input in $in.
func faultyTool(t *testing.T, f examples.Finding, fragment string) []string {
	t.Helper()
	opt := tempFile(t, "faulty-opt",
		fmt.Sprintf("#!/bin/sh\nin=input.$$\ncat > $in\n%s\nexec %s/bin/mlir-opt \"$@\" < $in\n", fragment, f.Prefix))
	args := f.Args()
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], f.Prefix+"/bin/mlir-opt", opt)
	}
	return append(args, "--no-explain", "--mlir", f.Prefix)
}

func TestAToolchainThatVanishes(t *testing.T) {
	f := examples.Load(t, "scf-peel-front-300")
	output := filepath.Join(t.TempDir(), "out.mlir")
	o := invoke(t, "", append(faultyTool(t, f, `grep -q __probe $in && rm -f "$0"`), f.Input, "-o", output)...)
	assert.Equal(t, badUsage, o.status, o)
	assert.Contains(t, o.stderr, "faulty-opt: no such file or directory")
	assert.Contains(t, o.stderr, "best result so far")
	requireReproducer(t, f, output)
}

func TestAResultOutlivesAFailedExplanation(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	args := faultyTool(t, f, `case "$*" in *log-actions-to*) rm -f "$0"; esac`)
	o, result := reduceFile(t, f.Input, append(args, "--explain")...)
	assert.Equal(t, reproduced, o.status, o)
	assert.Nil(t, result.Explanation)
	assert.Contains(t, o.stdout, "There is no explanation: cannot run")
}

func TestToolsThatMisbehaveOnSomeCandidates(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	for name, fault := range map[string]string{"hang": "sleep 600", "flood": "yes", "crash": "kill -SEGV $$"} {
		t.Run(name, func(t *testing.T) {
			args := faultyTool(t, f, "grep -q 'value = 1000 :' $in && "+fault)
			o, result := reduceFile(t, f.Input, append(args, "--timeout=2", "--passes=simplify-constants")...)
			require.Equal(t, reproduced, o.status, o)
			assert.Contains(t, result.Program, "arith.constant 65536")
		})
	}
}

func TestACompilerThatHangsOnTheInput(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	args := faultyTool(t, f, `case "$*" in *canonicalize*) grep -q index_castui $in && sleep 600; esac`)
	o, result := invokeJSON(t, append([]string{"check", f.Input, "--timeout=2"}, args[:2]...)...)
	assert.Equal(t, verdict.Crash, result.Verdict, o)
	assert.Contains(t, result.Reason, "reached the time limit")
}

func TestAFlakyScript(t *testing.T) {
	f := examples.Load(t, "affine-fusion-update-50")
	for name, wrong := range map[string]string{"misses": "exit 1", "false alarms": "exit 0"} {
		t.Run(name, func(t *testing.T) {
			calls := filepath.Join(t.TempDir(), "calls")
			script := tempFile(t, "flaky.sh", fmt.Sprintf(
				"#!/bin/sh\necho >> %[1]s\n[ $(($(wc -l < %[1]s) %% 5)) = 0 ] && %s\ngrep -q arith.remsi \"$1\"\n", calls, wrong))
			o, result := reduceFile(t, f.Input, "--test", script, "--mlir", f.Prefix, "-j1")
			assert.Equal(t, verdict.Accepted, result.Verdict)
			assert.Contains(t, result.Program, "arith.remsi")
			assert.LessOrEqual(t, result.After.Ops, 8)
			assert.Contains(t, o.stdout, "different answers")
		})
	}
}

// counted returns a fragment for faultyTool that acts on the variant's runs whose number, from 1, meets a shell condition on $n.
func counted(t *testing.T, condition, action string) string {
	t.Helper()
	return fmt.Sprintf(`case " $* " in *" -canonicalize "*) echo >> %[1]s; n=$(wc -l < %[1]s); [ %s ] && %s; esac`,
		filepath.Join(t.TempDir(), "runs"), condition, action)
}

func TestOneRunIsNoEvidence(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	fine := tempFile(t, "fine.mlir", strings.ReplaceAll(f.Text(t), "70123", "7"))
	for _, signal := range []string{"KILL", "SEGV"} {
		o, result := invokeJSON(t,
			append([]string{"check", fine, "--exact"}, faultyTool(t, f, counted(t, "$n = 1", "kill -"+signal+" $$"))[:2]...)...)
		assert.Equal(t, verdict.NotReproduced, result.Verdict, o)
		assert.Equal(t, signal == "SEGV", strings.Contains(o.stdout, "is left out"), o)
	}
	o, result := invokeJSON(t,
		append([]string{"check", fine, "--exact"}, faultyTool(t, f, counted(t, "$((n % 2)) = 1", "kill -SEGV $$"))[:2]...)...)
	assert.Equal(t, verdict.Crash, result.Verdict, o)
	assert.Regexp(t, `showed in [2-7] of 8 runs`, o.stdout)
}

func TestABugThatGoesAwayIsNoSuccess(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	fine := tempFile(t, "fine.mlir", strings.ReplaceAll(f.Text(t), "70123", "7"))
	o, result := reduceFile(t, fine,
		append(faultyTool(t, f, counted(t, "$n -le 2", "kill -SEGV $$")), "--exact", "--passes=remove-ops", "--explain")...)
	assert.Equal(t, inconclusive, o.status, o)
	assert.Nil(t, result.Explanation)
	assert.Contains(t, result.Reason, "showed at first")
	assert.Equal(t, readFile(t, fine), result.Program)
}

func TestOneCrashWhileTheFlagIsPlacedLosesNothing(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	for call := 2; call <= 7; call++ {
		opt := tempFile(t, "mlir-opt", fmt.Sprintf("#!/bin/sh\necho >> $0.calls\n[ $(wc -l < $0.calls) = %d ] && kill -SEGV $$\n"+
			"exec %s/bin/mlir-opt \"$@\"\n", call, f.Prefix))
		o, result := invokeJSON(t, "check", f.Input, "--flag=-canonicalize", "--opt", opt, "--mlir", f.Prefix, "-j1")
		assert.Equal(t, verdict.WrongCode, result.Verdict, "call %d: %s", call, o)
	}
}
