package toolchain

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Product names the tools of a compiler that is built on MLIR.
type Product struct {
	// Name is empty for MLIR itself.
	Name string
	// Repository is where its issues are filed, on GitHub.
	Repository string
	// Opt reads the product's dialects. It lies beside the compiler, and has the same suffix, as in -19.
	Opt string
	// Compilers turn a program into a file. Runner, if there is one, runs that.
	Compilers []string
	Runner    string
	// Version has the release as its group, in what the first compiler prints for --version. If it is nil, the product goes by LLVM's.
	Version *regexp.Regexp
}

// SplitSuffix returns a tool's name without its directory and without a suffix such as -19, and that suffix.
func SplitSuffix(tool string) (name, suffix string) {
	name = filepath.Base(tool)
	suffix = versionedName.FindString(name)
	return strings.TrimSuffix(name, suffix), suffix
}

// release returns the name and the version of the installation that an opt belongs to.
func (p Product) release(ctx context.Context, pool *Pool, opt string) string {
	compiler := filepath.Join(filepath.Dir(opt), p.Compilers[0])
	result, _ := pool.Run(ctx, Command{Label: "set-up", Path: compiler, Args: []string{"--version"}, Purpose: Lookup})
	if match := p.Version.FindStringSubmatch(result.Stdout); match != nil {
		return p.Name + " " + match[1]
	}
	return p.Name
}

// productOf returns the one among some that an *-opt belongs to. An unknown one is named after that.
func productOf(opt string, known []Product) Product {
	name, _ := SplitSuffix(opt)
	if i := slices.IndexFunc(known, func(p Product) bool { return p.Opt == name }); i >= 0 {
		return known[i]
	}
	if project, isOpt := strings.CutSuffix(name, "-opt"); isOpt && project != "mlir" {
		return Product{Name: project, Opt: name}
	}
	return Product{Opt: name}
}

// Tools returns the compilers and the runner.
func (p Product) Tools() []string {
	if p.Runner == "" {
		return p.Compilers
	}
	return append(slices.Clip(p.Compilers), p.Runner)
}
