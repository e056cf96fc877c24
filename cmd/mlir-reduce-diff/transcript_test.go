package main

import (
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"mlir-reduce-diff/examples"
)

var update = flag.Bool("update", false, "rewrite the outputs that transcripts expect")

func TestTranscriptsWithoutAToolchain(t *testing.T) {
	runTranscripts(t, "testdata/usage", map[string]string{})
}

func TestTranscriptsOnRealBugs(t *testing.T) {
	runTranscripts(t, "testdata/verdicts", map[string]string{"MLIR19": examples.Prefix(t, 19), "MLIR22": examples.Prefix(t, 22)})
}

func TestTranscriptsOfWitnesses(t *testing.T) {
	runTranscripts(t, "testdata/witnesses", map[string]string{
		"MLIR20": examples.Prefix(t, 20), "MLIR21": examples.Prefix(t, 21), "MLIR22": examples.Prefix(t, 22),
	})
}

func TestTranscriptsOfSteps(t *testing.T) {
	runTranscripts(t, "testdata/steps", map[string]string{
		"MLIR20": examples.Prefix(t, 20), "MLIR21": examples.Prefix(t, 21), "MLIR22": examples.Prefix(t, 22),
	})
}

func TestTranscriptsOnFiles(t *testing.T) {
	runTranscripts(t, "testdata/files", map[string]string{"MLIR22": examples.Prefix(t, 22)})
}

func TestTranscriptsOnFlang(t *testing.T) {
	runTranscripts(t, "testdata/flang", map[string]string{"FLANG": examples.Flang(t)})
}

func TestTranscriptsOnIREE(t *testing.T) {
	runTranscripts(t, "testdata/iree", map[string]string{"IREE": examples.IREE(t, "3.4.0"), "NEWEST": examples.IREE(t, "3.14.0")})
}

func TestTranscriptsOnOtherBuilds(t *testing.T) {
	runTranscripts(t, "testdata/builds", map[string]string{
		"ASSERTS": examples.Extra(t, "asserts", "mlir-opt"), "HEIR": examples.Extra(t, "heir", "heir-opt"),
	})
}

// runTranscripts runs the scripts in a directory. They find the toolchains by some variables.
func runTranscripts(t *testing.T, dir string, variables map[string]string) {
	t.Helper()
	variables["EXAMPLES"] = examples.Dir()
	testscript.Run(t, testscript.Params{
		Dir: dir, UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			for name, value := range variables {
				env.Setenv(name, value)
			}
			return nil
		},
		Condition: func(condition string) (bool, error) {
			name, ok := strings.CutPrefix(condition, "env:")
			if !ok {
				return false, fmt.Errorf("unknown condition %q", condition)
			}
			return variables[name] != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) { exits(ts, variables, args) },
		},
	})
}

var (
	continuation = regexp.MustCompile(` \\\n +`)
	machineFacts = regexp.MustCompile(`\d+ checks, [\d.]+ s|(?m:^ *[\d.]+ s  .*\n)| with \d+ jobs|( -shared-libs=\S+)+`)
)

func unwrapped(text string) string { return continuation.ReplaceAllString(text, " ") }

// exits is the command "exits STATUS ARG...". It runs the program, and passes on what that printed without what depends on the machine.
func exits(ts *testscript.TestScript, variables map[string]string, args []string) {
	status, err := 0, ts.Exec(program, args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
	portable := func(text string) string {
		for name, value := range variables {
			text = strings.ReplaceAll(text, value, "$"+name)
		}
		return machineFacts.ReplaceAllString(unwrapped(text), "")
	}
	stdout, stderr := portable(ts.ReadFile("stdout")), portable(ts.ReadFile("stderr"))
	_, _ = fmt.Fprint(ts.Stdout(), stdout)
	_, _ = fmt.Fprint(ts.Stderr(), stderr)
}
