package interestingness

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
)

var (
	fatalMessage = regexp.MustCompile(`(?m)(Assertion .* failed|LLVM ERROR: .*|UNREACHABLE executed.*|what\(\): .*)`)
	variablePart = regexp.MustCompile(`0x[0-9a-f]+|\d+`)
	// A frame without a symbolizer: number, module, address and perhaps "name + offset".
	frame = regexp.MustCompile(`(?m)^\d+ +(\S+) +0x[0-9a-f]*([0-9a-f]{3})(?: (.*) \+ \d+)?$`)
)

// signature says in what way a tool broke, so that a reduction does not slide to another crash.
func signature(r toolchain.Result) string {
	const framesKept = 2
	switch {
	case r.Limit != "":
		// Which limit an endless loop reaches first is a matter of chance.
		return "does not end"
	case r.Signal == 0:
		return ""
	}
	parts := []string{r.Ending()}
	if message := fatalMessage.FindString(r.Stderr); message != "" {
		// "Cannot select" goes on to print the very node, which edits change.
		fields := strings.SplitN(variablePart.ReplaceAllString(message, "N"), ": ", 3)
		return strings.Join(append(parts, fields[:min(len(fields), 2)]...), ": ")
	}
	frames := frame.FindAllStringSubmatch(r.Stderr, -1)
	isSystem := func(f []string) bool { return strings.HasPrefix(f[1], "libc.") || strings.HasPrefix(f[1], "libsystem") }
	// The frames above the first of the C library are the signal handler's.
	for _, f := range frames[slices.IndexFunc(frames, isSystem)+1:] {
		if !isSystem(f) && len(parts) <= framesKept {
			parts = append(parts, frameName(f))
		}
	}
	return strings.Join(parts, ", in ")
}

func frameName(f []string) string {
	if name, _, _ := strings.Cut(f[3], "("); name != "" {
		return name
	}
	// Libraries move between runs, but only by whole pages.
	return f[1] + "+" + f[2]
}

// passFrame names the frame that the pass manager called, which tells the pass.
func passFrame(r toolchain.Result) string {
	frames := frame.FindAllStringSubmatch(r.Stderr, -1)
	if i := slices.IndexFunc(frames, func(f []string) bool { return strings.Contains(f[3], "OpToOpPassAdaptor::run") }); i > 0 {
		return frameName(frames[i-1])
	}
	return ""
}

// runSignature is signature for the runner. A trap in compiled code leaves no frames worth comparing.
func runSignature(r toolchain.Result) string {
	if !fatalMessage.MatchString(r.Stderr) {
		r.Stderr = ""
	}
	return signature(r)
}
