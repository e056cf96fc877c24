package pipeline

import "regexp"

// noHeapCache turns off glibc's cache for each thread, since it fills no block that it takes from there.
const noHeapCache = "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"

// DirtyHeap returns the environment in which glibc fills all fresh memory with junk.
func DirtyHeap() []string { return []string{"MALLOC_PERTURB_=165", noHeapCache} }

// ZeroedHeap is [DirtyHeap] with zeros for the junk.
func ZeroedHeap() []string { return []string{"MALLOC_PERTURB_=255", noHeapCache} }

var heapVariable = regexp.MustCompile(`^MALLOC_PERTURB_=\d+$`)

// FillsHeap reports whether an assignment to a variable is one of those of a dirty heap, with any junk.
func FillsHeap(assignment string) bool {
	return assignment == noHeapCache || heapVariable.MatchString(assignment)
}
