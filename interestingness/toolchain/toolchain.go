// Package toolchain finds MLIR's tools and runs them within limits. No other
// package starts a process.
// It is no library API, and may change.
package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Toolchain is one build of MLIR.
type Toolchain struct {
	Release int    // the major version, or 0 if it is not known
	Opt     string // path of mlir-opt
	Runner  string // path of the runner; empty if there is none
	// Product names a compiler other than MLIR itself. If that has releases of its own, this has the version, and Release is 0.
	Product string
	libDirs []string
}

// runnerLibraries are the libraries that programs need for printing.
var runnerLibraries = []string{"libmlir_runner_utils", "libmlir_c_runner_utils"}

var (
	releaseInLibrary = regexp.MustCompile(`\.(\d+)\.\d`)
	releaseInVersion = regexp.MustCompile(`LLVM version (\d+)`)
	versionedName    = regexp.MustCompile(`-\d+$`)
)

// Of returns the toolchain that the mlir-opt at a path belongs to.
func Of(ctx context.Context, pool *Pool, opt string, products ...Product) Toolchain {
	product := productOf(opt, products)
	if product.Version != nil {
		return Toolchain{Opt: opt, Product: product.release(ctx, pool, opt)}
	}
	t := Toolchain{Opt: opt, Product: product.Name}
	suffix := versionedName.FindString(opt)
	bins := []string{filepath.Dir(opt)}
	if real, err := filepath.EvalSymlinks(opt); err == nil {
		bins = append(bins, filepath.Dir(real))
	}
	for _, bin := range slices.Backward(bins) {
		t.libDirs = append(t.libDirs, filepath.Join(bin, "..", "lib"), filepath.Join(bin, "..", "lib64"))
		for _, name := range []string{"mlir-runner" + suffix, "mlir-cpu-runner" + suffix, "mlir-runner", "mlir-cpu-runner"} {
			if path := filepath.Join(bin, name); t.Runner == "" && IsProgram(path) {
				t.Runner = path
			}
		}
	}
	// A library's name tells the release without the cost of a process.
	library, _ := filepath.EvalSymlinks(t.Library(runnerLibraries[0]))
	match := releaseInLibrary.FindStringSubmatch(filepath.Base(library))
	if match == nil {
		result, _ := pool.Run(ctx, Command{Label: "set-up", Path: opt, Args: []string{"--version"}})
		match = releaseInVersion.FindStringSubmatch(result.Stdout)
	}
	if match != nil {
		t.Release, _ = strconv.Atoi(match[1])
	}
	return t
}

// Find returns the toolchains in the given install prefixes or build directories.
// Given none, it looks at $MLIR_PREFIX, then PATH, then the usual places, newest first.
func Find(ctx context.Context, pool *Pool, prefixes []string, products ...Product) ([]Toolchain, error) {
	search := len(prefixes) == 0
	if search {
		prefixes = filepath.SplitList(os.Getenv("MLIR_PREFIX"))
	}
	var opts []string
	for _, prefix := range prefixes {
		opt := optIn(prefix, products)
		if opt == "" {
			return nil, fmt.Errorf("no mlir-opt in %s or its bin directory", prefix)
		}
		opts = append(opts, opt)
	}
	preferred := len(opts)
	if search {
		if opt, err := exec.LookPath("mlir-opt"); err == nil {
			opts = append(opts, opt)
		}
		preferred = len(opts)
		opts = append(opts, installedOpts()...)
	}
	var found []Toolchain
	seen, sortFrom := map[string]bool{}, 0
	for i, opt := range opts {
		real, _ := filepath.EvalSymlinks(opt)
		if seen[real] {
			continue
		}
		seen[real] = true
		found = append(found, Of(ctx, pool, opt, products...))
		if i < preferred {
			sortFrom = len(found)
		}
	}
	slices.SortStableFunc(found[sortFrom:], func(a, b Toolchain) int { return cmp.Compare(b.Release, a.Release) })
	return found, nil
}

func optIn(prefix string, products []Product) string {
	tools := []string{"bin/mlir-opt", "mlir-opt", "build/bin/mlir-opt"}
	for _, product := range products {
		if product.Name != "" {
			tools = append(tools, "bin/"+product.Opt, product.Opt, "tools/"+product.Opt)
		}
	}
	for _, tool := range tools {
		if path, err := filepath.Abs(filepath.Join(prefix, tool)); err == nil && IsProgram(path) {
			return path
		}
	}
	return ""
}

func installedOpts() []string {
	home, _ := os.UserHomeDir()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	opts := entries(cmp.Or(os.Getenv("MLIR_TOOLCHAINS"), filepath.Join(cache, "mlir-toolchains")), "", "bin/mlir-opt")
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		for _, opt := range entries(dir, "mlir-opt-", "") {
			if versionedName.MatchString(opt) {
				opts = append(opts, opt)
			}
		}
	}
	for _, dir := range []string{"/usr/lib", "/usr/lib64", "/opt", "/opt/homebrew/opt", "/usr/local/opt"} {
		opts = append(opts, entries(dir, "llvm", "bin/mlir-opt")...)
	}
	opts = append(opts, filepath.Join(home, "llvm-project/build/bin/mlir-opt"))
	return slices.DeleteFunc(opts, func(path string) bool { return !filepath.IsAbs(path) || !IsProgram(path) })
}

// entries returns dir/prefix*/below. Unlike a glob it takes dir literally.
func entries(dir, prefix, below string) []string {
	list, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range list {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, entry.Name(), below))
		}
	}
	return paths
}

// IsProgram reports whether path is an executable file.
func IsProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// Library returns the path of the toolchain's shared library with the same
// stem as name, whatever name's directory and ending are, or "".
func (t Toolchain) Library(name string) string {
	stem, _, _ := strings.Cut(filepath.Base(name), ".")
	for _, dir := range t.libDirs {
		for _, path := range entries(dir, stem+".", "") {
			if ending := filepath.Base(path)[len(stem):]; strings.HasPrefix(ending, ".so") || strings.HasSuffix(ending, ".dylib") {
				return path
			}
		}
	}
	return ""
}

// Libraries returns the paths of the runner's printing libraries that exist.
func (t Toolchain) Libraries() []string {
	var paths []string
	for _, name := range runnerLibraries {
		if path := t.Library(name); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Completed returns the toolchain with the runner and the libraries that it lacks taken from another.
func (t Toolchain) Completed(from Toolchain) Toolchain {
	if len(t.libDirs) == 0 && t.Product != "" { // it has a runner of its own
		return t
	}
	t.Release, t.Runner, t.libDirs = cmp.Or(t.Release, from.Release), cmp.Or(t.Runner, from.Runner), slices.Concat(t.libDirs, from.libDirs)
	return t
}

// Missing names what the toolchain lacks for running programs.
func (t Toolchain) Missing() []string {
	var missing []string
	if t.Runner == "" {
		missing = append(missing, "mlir-runner")
	}
	for _, name := range runnerLibraries {
		if t.Library(name) == "" {
			missing = append(missing, name)
		}
	}
	return missing
}

func (t Toolchain) String() string {
	switch {
	case t.Release == 0:
		return cmp.Or(t.Product, "MLIR of unknown release")
	case t.Product != "":
		return fmt.Sprintf("%s (LLVM %d)", t.Product, t.Release)
	}
	return "MLIR " + strconv.Itoa(t.Release)
}

// Build is what mlir-opt says of itself.
type Build struct {
	Version    string `json:"version"` // as in "LLVM version 22.1.8"
	Assertions bool   `json:"assertions"`
}

var versionLine = regexp.MustCompile(`(?m)^.*LLVM version.*$`)

// Build asks the toolchain's mlir-opt. The version is empty if it does not say.
func (t Toolchain) Build(ctx context.Context, pool *Pool) (Build, error) {
	result, err := pool.Run(ctx, Command{Label: "set-up", Path: t.Opt, Args: []string{"--version"}})
	return Build{strings.TrimSpace(versionLine.FindString(result.Stdout)), strings.Contains(result.Stdout, "with assertions")}, err
}

// Names names a toolchain, and a second one if that is another. A name is empty if the release is not known.
func Names(first, second Toolchain) (string, string) {
	name := func(t Toolchain) string {
		if t.Release == 0 {
			return t.Product
		}
		return t.String()
	}
	if name(first) == name(second) {
		return name(first), ""
	}
	return name(first), name(second)
}
