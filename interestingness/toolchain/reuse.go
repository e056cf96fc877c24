package toolchain

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"sync"
)

// recentResults holds those of the latest commands that are a [Lookup].
type recentResults struct {
	mu      sync.Mutex
	entries []recentResult // the oldest first
}

type recentResult struct {
	key [sha256.Size]byte
	Result
}

func keyOf(c Command, readable []string) (key [sha256.Size]byte) {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q %q %q %q", c.Path, c.Args, c.Env, c.Files, readable)
	_, _ = io.WriteString(hash, c.Stdin)
	hash.Sum(key[:0])
	return key
}

func (r *recentResults) find(key [sha256.Size]byte) (Result, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.entries, func(e recentResult) bool { return e.key == key }); i >= 0 {
		return r.entries[i].Result, true
	}
	return Result{}, false
}

// add leaves out a run that broke, since that may be the machine's doing.
func (r *recentResults) add(key [sha256.Size]byte, result Result) {
	const mostEntries, mostBytes = 48, 1 << 20
	if result.Signal != 0 || result.Limit != "" || len(result.Stdout)+len(result.Stderr) > mostBytes {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = append(r.entries[max(0, len(r.entries)+1-mostEntries):], recentResult{key, result})
}
