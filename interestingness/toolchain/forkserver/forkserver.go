// Package forkserver starts a program many times for little more than the cost of one start.
// It is no library API, and may change.
//
// Before mlir-opt reads its arguments, it spends three quarters of a small run on relocating its libraries and running their
// constructors. A [Server] has that done once, and holds the process at the first instruction of main with ptrace.
// For each run it makes the process fork, gives the child its own arguments, files and folder, and lets go of it.
// The program needs no change and no preloaded library.
//
// All forks of a server have the same addresses, so they do not show whether a program's behaviour depends on those.
package forkserver

import "os"

// Request is what a fork has of its own. It shares the server's environment and limits.
type Request struct {
	Args  []string // with the program's name first
	Dir   string
	Stdio [3]*os.File
	// Landlock, if not nil, is a ruleset that the fork enters before it runs.
	Landlock *os.File
}
