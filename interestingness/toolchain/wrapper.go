package toolchain

import (
	"cmp"
	"debug/elf"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// This file sees through the scripts around tools. Those of pip cost ten times as much as a small run, and turn a signal into a status.

// consoleScript matches what pip writes, with the package and the path of the module in it.
var consoleScript = regexp.MustCompile(`(?s)^#!.*\nfrom (\w+)\.([\w.]+) import \w+\n.*sys\.exit\(\w+\(\)\)\s*$`)

// Native returns the binary to which a script that pip has installed hands its arguments. It returns any other tool as it is.
func (p *Pool) Native(tool string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, known := p.natives[tool]; !known {
		path, _ := exec.LookPath(tool)
		p.natives[tool] = cmp.Or(behindScript(path), tool)
	}
	return p.natives[tool]
}

func behindScript(path string) string {
	script, _ := filepath.EvalSymlinks(path)
	match := consoleScript.FindStringSubmatch(startOf(script))
	if match == nil {
		return ""
	}
	prefix := filepath.Dir(filepath.Dir(script))
	// The prefix itself has the packages after pip's --target.
	for _, packages := range append(entries(filepath.Join(prefix, "lib"), "python", "site-packages"), prefix) {
		module := startOf(filepath.Join(packages, match[1], strings.ReplaceAll(match[2], ".", "/")+".py"))
		if setsVariables := strings.Contains(module, "environ"); module != "" && !setsVariables {
			return binaryIn(filepath.Join(packages, match[1]), filepath.Base(script))
		}
	}
	return ""
}

// binaryIn returns the first executable of some name below a directory, or "".
func binaryIn(directory, name string) (found string) {
	_ = filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == name && IsProgram(path) && strings.HasPrefix(startOf(path), elf.ELFMAG) {
			found, _ = filepath.Abs(path)
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// CrashBanner matches the first line that a tool built on LLVM prints when it crashes. Each project words its own.
var CrashBanner = regexp.MustCompile(`(?m)PLEASE submit a bug report|^Please report issues to .* crash backtrace|^Stack dump:\n0\.\s`)

var faults = []syscall.Signal{syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGFPE, syscall.SIGILL, syscall.SIGBUS, syscall.SIGTRAP}

// Unwrapped returns the result of a wrapper whose tool has crashed as that of the tool.
func (r Result) Unwrapped() Result {
	if r.Signal != 0 || r.Limit != "" || !CrashBanner.MatchString(r.Stderr) {
		return r
	}
	// A shell exits with 128 plus the signal, and Python with its negative. Any other status has lost it.
	i := slices.IndexFunc(faults, func(signal syscall.Signal) bool { return r.Status == 128+int(signal) || r.Status == 256-int(signal) })
	r.Status, r.Signal = 0, syscall.SIGABRT
	if i >= 0 {
		r.Signal = faults[i]
	}
	return r
}
