// Package examples holds runnable findings, one directory each, and the helpers
// with which this project's tests reach them and real toolchains. It is test
// support, and no part of the stable API.
package examples

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// Dir returns the path of a file or directory among the examples.
func Dir(elements ...string) string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(self)}, elements...)...)
}

// Shared returns a path in the optional corpus beside the checkout, and skips the test without it.
func Shared(tb testing.TB, elements ...string) string {
	tb.Helper()
	path := Dir(append([]string{"..", "..", "shared"}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("no corpus at %s", path)
	}
	return path
}

// Prefix returns the install prefix of an MLIR release, as scripts/get-mlir
// lays it out. Without it the test fails in CI and is skipped elsewhere, as it is under -short.
func Prefix(tb testing.TB, release int) string {
	tb.Helper()
	return installed(tb, strconv.Itoa(release), "mlir-opt", "MLIR "+strconv.Itoa(release)+" (scripts/get-mlir installs it)")
}

// Flang is [Prefix] for Flang 19.
func Flang(tb testing.TB) string {
	tb.Helper()
	return installed(tb, "flang-19", "fir-opt", "Flang 19 (scripts/get-flang installs it)")
}

// IREE is [Prefix] for a release of IREE.
func IREE(tb testing.TB, version string) string {
	tb.Helper()
	return installed(tb, "iree-"+version, "iree-compile", "IREE "+version+" (scripts/get-iree installs it)")
}

// Extra is [Prefix] for what scripts/get-extra installs under a name, which has some tool.
func Extra(tb testing.TB, name, tool string) string {
	tb.Helper()
	return installed(tb, filepath.Join("extras", name), tool, tool+" (scripts/get-extra "+name+" installs it)")
}

func installed(tb testing.TB, directory, tool, what string) string {
	tb.Helper()
	if testing.Short() {
		tb.Skip("it runs a real toolchain")
	}
	home := os.Getenv("MLIR_TOOLCHAINS")
	if home == "" {
		home = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "mlir-toolchains")
	}
	prefix := filepath.Join(home, directory)
	if _, err := os.Stat(filepath.Join(prefix, "bin", tool)); err != nil {
		Missing(tb, what)
	}
	return prefix
}

// Missing ends a test that lacks a tool: as a failure in CI, and as a skip elsewhere.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("%s is missing", what)
	}
	tb.Skipf("%s is missing", what)
}

// Opt runs a release's mlir-opt on text and returns its output.
func Opt(tb testing.TB, release int, text string, flags ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), filepath.Join(Prefix(tb, release), "bin", "mlir-opt"), flags...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("mlir-opt %v: %v\n%.2000s", flags, err, &stderr)
	}
	return string(out)
}

// FileCheck returns the path of LLVM's.
func FileCheck(tb testing.TB) string {
	tb.Helper()
	return llvmTool(tb, "FileCheck", "bin/FileCheck")
}

// Lit returns the path of LLVM's test runner.
func Lit(tb testing.TB) string {
	tb.Helper()
	return llvmTool(tb, "lit", "build/utils/lit/lit.py")
}

// llvmTool looks on PATH, and then at a place in the packages of Debian and Ubuntu.
func llvmTool(tb testing.TB, name, inPackage string) string {
	tb.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	found, _ := filepath.Glob("/usr/lib/llvm-*/" + inPackage)
	if len(found) == 0 {
		Missing(tb, name)
	}
	return found[0]
}
