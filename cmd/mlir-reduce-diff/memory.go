package main

import (
	"os"
	"runtime/debug"
	"strings"
	"sync"
)

// paceCollectorFor has the garbage collector run more often if a large input is mostly constants. By default it lets
// the heap double. Constants hold no pointers, so a collection costs next to nothing however many there are.
func paceCollectorFor(input string) {
	const largeInput, longLine, heapGrowthPercent = 8 << 20, 1000, 20
	if len(input) > largeInput && len(input) > longLine*strings.Count(input, "\n") && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(heapGrowthPercent)
	} else if len(input) <= largeInput {
		ballast()
	}
}

// ballast is never touched, so it takes no memory, but the collector counts it. A small heap would be collected every few candidates.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 32<<20) })
