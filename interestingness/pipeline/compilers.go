package pipeline

import (
	"os/exec"
	"path/filepath"
	"regexp"
)

// compiler is a tool that is built on MLIR and compiles a program to a file.
type compiler struct {
	name *regexp.Regexp
	// opt is the tool beside it that reads the same dialects. It may refer to the groups of name.
	opt string
}

// compilers is searched in order.
var compilers = []compiler{
	{regexp.MustCompile(`^(?:flang|flang-new|tco)(-\d+)?$`), "fir-opt$1"},
	{regexp.MustCompile(`^([\w.+-]+)-(?:compile|compiler|translate)(-\d+)?$`), "$1-opt$2"},
}

// runsFiles matches the tools that run what a compiler has written.
var runsFiles = regexp.MustCompile(`^(iree-run-module|lli(-\d+)?|qemu-\w+|wasmtime)$`)

// printsResults matches those of them that call a function and print its results.
var printsResults = regexp.MustCompile(`^iree-run-module$`)

// optBeside returns the absolute path of the *-opt that goes with a compiler, or "".
func optBeside(tool string) string {
	for _, c := range compilers {
		path, err := exec.LookPath(tool)
		if err != nil || !c.name.MatchString(filepath.Base(tool)) {
			continue
		}
		// A link on PATH may be all that is there of a toolchain.
		target, _ := filepath.EvalSymlinks(path)
		for _, place := range []string{path, target} {
			name := c.name.ReplaceAllString(filepath.Base(place), c.opt)
			if opt, err := exec.LookPath(filepath.Join(filepath.Dir(place), name)); err == nil && optName.MatchString(name) {
				opt, _ = filepath.Abs(opt)
				return opt
			}
		}
	}
	return ""
}
