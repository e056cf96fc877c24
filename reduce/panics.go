package reduce

import (
	"cmp"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
)

// standardPackages panic on behalf of their caller, whose line says more.
var standardPackages = []string{"runtime.", "internal/", "bytes.", "maps.", "slices.", "strings."}

// describePanic returns a panic's value and where it was raised. It must be
// called by the deferred function that recovers, while the stack is still there.
func describePanic(value string) string {
	const ownFrames = 3 // runtime.Callers, this function and the deferred one
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		standard := slices.ContainsFunc(standardPackages, func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) })
		if !standard || !more {
			return fmt.Sprintf("%s (%s:%d)", value, path.Base(frame.File), frame.Line)
		}
	}
}

// countPanic records what describePanic returned, if there was a panic.
func (stats *PassStats) countPanic(description string) {
	if description != "" {
		stats.Panics++
		stats.FirstPanic = cmp.Or(stats.FirstPanic, description)
	}
}
