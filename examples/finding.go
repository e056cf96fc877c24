package examples

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Finding is a directory with input.mlir and case.json.
type Finding struct {
	Dir, Input string // paths
	Prefix     string // of its toolchain

	Release  int `json:"mlir"`
	Kind     string
	Flag     string
	Baseline []string // the arguments of each mlir-opt in the pipe
	Variant  []string
	BestOps  int `json:"best_ops"`
}

// Load reads the example of that name, or the finding in a directory given by its absolute path.
func Load(tb testing.TB, name string) Finding {
	tb.Helper()
	f := Finding{Dir: name}
	if !filepath.IsAbs(name) {
		f.Dir = Dir(name)
	}
	data, err := os.ReadFile(filepath.Join(f.Dir, "case.json"))
	if err == nil {
		err = json.Unmarshal(data, &f)
	}
	if err != nil {
		tb.Fatal(err)
	}
	f.Input, f.Prefix = filepath.Join(f.Dir, "input.mlir"), Prefix(tb, f.Release)
	return f
}

// Text returns the finding's program.
func (f Finding) Text(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile(f.Input)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// Line returns the shell command that passes a file through some stages, such as f.Baseline, and runs it.
func (f Finding) Line(stages []string, file string) string {
	opt, runner := f.Prefix+"/bin/mlir-opt ", f.Prefix+"/bin/mlir-runner"
	if f.Release < 20 {
		runner = f.Prefix + "/bin/mlir-cpu-runner"
	}
	line := opt + file + " " + strings.Join(stages, " | "+opt) + " | " + runner + " -e main -entry-point-result=void"
	for _, name := range []string{"runner", "c_runner"} {
		if found, _ := filepath.Glob(f.Prefix + "/lib/libmlir_" + name + "_utils.so*"); len(found) > 0 {
			line += " -shared-libs=" + found[0]
		}
	}
	return line
}

// Args returns the flags that give both of the finding's commands to the command.
func (f Finding) Args() []string {
	return []string{"--baseline=" + f.Line(f.Baseline, "input.mlir"), "--variant=" + f.Line(f.Variant, "input.mlir")}
}
