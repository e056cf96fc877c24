package toolchain

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Guard limits what a pool runs on a stranger's behalf. Each process is confined by the kernel, where [CanConfine]:
// it reads the system, its toolchain and the named files, writes only its private directory, and opens no TCP connection.
type Guard struct {
	// Named are the files and directories that the user has named.
	Named []string
	// MayRun may refuse a program that a runner is about to be given.
	MayRun func(lowered string) error
}

// Guarded returns a pool that shares its jobs with this one, and keeps to a guard.
func (p *Pool) Guarded(g Guard) *Pool { return &Pool{jobs: p.jobs, guard: &g} }

// ErrConfined says that a tool has failed because its confinement kept it from something.
var ErrConfined = errors.New("was kept within its private directory")

// systemFiles is what any tool may read.
var systemFiles = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store",
	"/etc/ld.so.cache", "/proc/cpuinfo", "/sys/devices/system/cpu", "/dev/urandom",
}

// admit returns what a command may read, which is nil if it is not to be confined.
func (p *Pool) admit(ctx context.Context, c Command) (readable []string, err error) {
	if p.guard == nil {
		return nil, nil
	}
	for _, program := range c.Executes {
		if err := p.guard.MayRun(program); err != nil {
			return nil, err
		}
	}
	if canConfine := CanConfine() == nil; c.UsersOwn || !canConfine {
		return nil, nil
	}
	readable = slices.Concat(systemFiles, p.guard.Named)
	for _, tool := range append([]string{c.Path}, c.Starts...) {
		for _, part := range p.Parts(ctx, tool) {
			readable = append(readable, withInstallation(part)...)
		}
	}
	for _, library := range c.Loads {
		readable = append(readable, withInstallation(library)...)
	}
	slices.Sort(readable)
	return slices.Compact(readable), nil
}

// withInstallation returns a file, and the directories in which its toolchain keeps the rest. The whole prefix may be someone's home.
func withInstallation(file string) []string {
	paths := []string{file}
	target, _ := filepath.EvalSymlinks(file)
	for _, directory := range []string{filepath.Dir(file), filepath.Dir(target)} {
		if !slices.Contains([]string{"bin", "tools", "lib", "lib64", "_mlir_libs"}, filepath.Base(directory)) {
			continue
		}
		paths = append(paths, directory)
		for _, name := range []string{"lib", "lib64", "libexec", "pyvenv.cfg"} {
			paths = append(paths, filepath.Join(filepath.Dir(directory), name))
		}
	}
	return paths
}

// denial returns an error if a confined run has failed for being confined, which is no bug of the compiler.
func denial(c Command, r Result) error {
	if line := c.complaint(r, "Permission denied"); line != "" && !r.OK() {
		return fmt.Errorf("a tool %w, and failed: %s\nRead the report, and give --trust to run it without confinement", ErrConfined, line)
	}
	return nil
}

// complaint returns the line of a run's stderr that has a message, unless a tool may have quoted that from its input.
func (c Command) complaint(r Result, message string) string {
	const widest = 300
	at := strings.Index(r.Stderr, message)
	if at < 0 || strings.Contains(c.Stdin, message) {
		return ""
	}
	for _, text := range c.Files {
		if strings.Contains(text, message) {
			return ""
		}
	}
	line, _, _ := strings.Cut(r.Stderr[strings.LastIndex(r.Stderr[:at], "\n")+1:], "\n")
	return fmt.Sprintf("%.*s", widest, line)
}
