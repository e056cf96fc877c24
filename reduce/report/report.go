// Package report reads bug reports, which are a stranger's text, and writes them.
package report

import (
	"errors"

	"mlir-reduce-diff/reduce/finding"
)

// Is reports whether text is a bug report or an mlir-opt crash reproducer, and not a plain program.
func Is(name, text string) bool { return false }

// Read finds the program and the commands in a report.
func Read(text string, given finding.Request, trust bool) (finding.Request, error) {
	return given, errors.ErrUnsupported
}

// Markdown returns a report for llvm-project's tracker.
func Markdown(r finding.Result) string { return "" }

// Lit returns a regression test that fails while the bug is there.
func Lit(r finding.Result) (string, error) { return "", errors.ErrUnsupported }
