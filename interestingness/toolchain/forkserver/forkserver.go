// Package forkserver starts one of LLVM's tools many times for little more than the cost of one start.
// It is no library API, and may change.
//
// Before mlir-opt looks at its arguments, it spends most of a small run on loading its libraries and on registering
// dialects and passes. A [Server] has that done once. It starts the tool under ptrace with argv in unreadable memory,
// so the tool stops just where it first depends on its arguments. For each run the server makes it fork, gives the
// child its own arguments, stdio and directory, and lets go of it. The tool needs no change and no symbols.
//
// By then the tool has copied argc, so that is fixed, and a fork's arguments are padded with an option that does nothing.
// A response file would not do: mlir-opt reads the options of passes after LLVM has freed the file's text.
//
// A fork also differs from a new process in that all forks of a server have the same addresses, and
// exit without destroying the static objects that were made before main.
package forkserver

import (
	"os"
	"strings"
)

// Request is what a fork has of its own. It shares the server's environment and limits.
type Request struct {
	Args  []string // without the tool's name; at most [MaxArgs]
	Dir   string
	Stdio [3]*os.File
	// Landlock, if not nil, is a ruleset that the fork enters before it runs.
	Landlock *os.File
}

// MaxArgs is the number of arguments that each fork sees.
const MaxArgs = 128

// padding is an option of every tool that uses llvm::cl, with its default value.
const padding = "--print-options=0"

// Unpadded returns a fork's stderr without the padding, which a stack dump shows among the arguments.
func Unpadded(stderr string) string { return strings.ReplaceAll(stderr, " "+padding, "") }
