package toolchain

import (
	"cmp"
	"context"
	"debug/elf"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Parts returns the files that a program or a shared library is made of: itself, the libraries that
// it loads and, if it is a script, the parts of the programs that it names by their paths or stands for.
func (p *Pool) Parts(ctx context.Context, tool string) []string {
	if !strings.Contains(tool, "/") {
		tool, _ = exec.LookPath(tool)
	}
	p.mu.Lock()
	parts, known := p.parts[tool]
	p.mu.Unlock()
	if known {
		return parts
	}
	parts = p.addParts(ctx, nil, tool)
	if ctx.Err() == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.parts[tool] = parts
	}
	return parts
}

var (
	pathInScript  = regexp.MustCompile(`"(/[^"$\n]+)"|'(/[^'\n]+)'|(/[^\s"'$;|&<>(){}=,:]+)`)
	loadedLibrary = regexp.MustCompile(`(?m)(/.*) \(0x[0-9a-f]+\)$`)
)

func (p *Pool) addParts(ctx context.Context, parts []string, path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || slices.Contains(parts, path) {
		return parts
	}
	parts = append(parts, path)
	start := startOf(path)
	if strings.HasPrefix(start, elf.ELFMAG) {
		return append(parts, p.librariesOf(ctx, path)...)
	}
	if !strings.HasPrefix(start, "#!") {
		return parts
	}
	parts = p.addParts(ctx, parts, p.Native(path))
	for _, match := range pathInScript.FindAllStringSubmatch(start, -1) {
		// Other files may be its own logs.
		if named := cmp.Or(match[1:]...); IsProgram(named) || strings.Contains(filepath.Base(named), ".so") {
			parts = p.addParts(ctx, parts, named)
		}
	}
	return parts
}

func startOf(path string) string {
	const longestScript = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, longestScript))
	return string(start)
}

// librariesOf asks the dynamic loader, as ldd does. That runs nothing of the file.
func (p *Pool) librariesOf(ctx context.Context, path string) (libraries []string) {
	target, _ := filepath.EvalSymlinks(path)
	loader := cmp.Or(loaderOf(target), loaderOf("/bin/sh")) // a library names none
	listed, _ := p.Run(ctx, Command{Label: "set-up", Path: loader, Args: []string{"--list", target}, UsersOwn: true})
	for _, match := range loadedLibrary.FindAllStringSubmatch(listed.Stdout, -1) {
		libraries = append(libraries, match[1])
	}
	return libraries
}

func loaderOf(path string) string {
	file, err := elf.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(segment.Open())
			return strings.TrimSuffix(string(name), "\x00")
		}
	}
	return ""
}
