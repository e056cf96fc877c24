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
	// Name is empty if the product has no releases of its own, and goes by LLVM's.
	Name string
	// Opt reads the product's dialects. It lies beside the compiler, and has the same suffix, as in -19.
	Opt string
	// Compilers turn a program into a file. Runner, if there is one, runs that.
	Compilers []string
	Runner    string
	// Version, if not nil, has the release as its group, in what the first compiler prints for --version.
	Version *regexp.Regexp
}

// SplitSuffix returns a tool's name without its folder and without a suffix such as -19, and that suffix.
func SplitSuffix(tool string) (name, suffix string) {
	name = filepath.Base(tool)
	suffix = versionedName.FindString(name)
	return strings.TrimSuffix(name, suffix), suffix
}

// release returns the name and the version of the installation that an opt belongs to.
func (p Product) release(ctx context.Context, pool *Pool, opt string) string {
	if p.Version == nil || len(p.Compilers) == 0 {
		return p.Name
	}
	compiler := filepath.Join(filepath.Dir(opt), p.Compilers[0])
	result, _ := pool.Run(ctx, Command{Label: "set-up", Path: compiler, Args: []string{"--version"}, Reusable: true})
	if match := p.Version.FindStringSubmatch(result.Stdout); match != nil {
		return p.Name + " " + match[1]
	}
	return p.Name
}

// Tools returns the compilers and the runner.
func (p Product) Tools() []string {
	if p.Runner == "" {
		return p.Compilers
	}
	return append(slices.Clip(p.Compilers), p.Runner)
}
