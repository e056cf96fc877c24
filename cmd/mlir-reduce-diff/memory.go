package main

import (
	"os"
	"runtime/debug"
	"strings"
)

// collectSoonerFor has the garbage collector run more often if a large input is mostly constants. By default it lets
// the heap double. Constants hold no pointers, so a collection costs next to nothing however many there are.
func collectSoonerFor(input string) {
	const largeInput, longLine, heapGrowthPercent = 8 << 20, 1000, 20
	if len(input) > largeInput && len(input) > longLine*strings.Count(input, "\n") && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(heapGrowthPercent)
	}
}
