package pipeline

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"mlir-reduce-diff/interestingness/toolchain"
)

// products are the compilers whose tools a command is known to be able to have.
type products []toolchain.Product

var (
	// usualCompiler matches the names that go with an opt by convention, as acme-compile does with acme-opt.
	usualCompiler = regexp.MustCompile(`^([\w.+-]+)-(?:compile|compiler|translate)$`)
	usualRunner   = regexp.MustCompile(`^(lli(-\d+)?|qemu-\w+|wasmtime)$`)
)

// runsFiles reports whether a tool runs what a compiler has written.
func (known products) runsFiles(name string) bool {
	isRunner := func(p toolchain.Product) bool { return p.Runner != "" && p.Runner == name }
	return usualRunner.MatchString(name) || slices.ContainsFunc(known, isRunner)
}

// optNameFor returns the name of the *-opt that reads what a compiler does, or "".
func (known products) optNameFor(compiler string) string {
	name, suffix := toolchain.SplitSuffix(compiler)
	for _, product := range known {
		if slices.Contains(product.Compilers, name) {
			return product.Opt + suffix
		}
	}
	if match := usualCompiler.FindStringSubmatch(name); match != nil {
		return match[1] + "-opt" + suffix
	}
	return ""
}

// optBeside returns the absolute path of the *-opt that goes with a compiler, or "".
func (known products) optBeside(compiler string) string {
	path, err := exec.LookPath(compiler)
	if err != nil || known.optNameFor(compiler) == "" {
		return ""
	}
	// A link on PATH may be all that is there of a toolchain.
	target, _ := filepath.EvalSymlinks(path)
	for _, tool := range []string{path, target} {
		if opt := filepath.Join(filepath.Dir(tool), known.optNameFor(tool)); toolchain.IsProgram(opt) {
			opt, _ = filepath.Abs(opt)
			return opt
		}
	}
	return ""
}

// WithToolsBeside returns a shell command with the compilers and runners that it names without a directory taken from that of an *-opt.
func (l Command) WithToolsBeside(opt string) Command {
	return l.ReplaceWords(func(word Word) []string {
		isBare := word.Tool && opt != "" && filepath.Base(word.Text) == word.Text
		isOwn := l.script.products.optNameFor(word.Text) != "" || l.script.products.runsFiles(word.Text)
		if beside := filepath.Join(filepath.Dir(opt), word.Text); isBare && isOwn && toolchain.IsProgram(beside) {
			return []string{beside}
		}
		return []string{word.Text}
	})
}
