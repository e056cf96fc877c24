package campaign

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/task"
)

// Reads has a stamp for each file, besides the input, that went into a result: tools, their libraries, and what the commands name.
type Reads map[string]string

// Stamper looks at each file once in a run. A tool that is rebuilt meanwhile keeps its old stamp, so the next run does its results again.
type Stamper struct {
	mu     sync.Mutex
	stamps map[string]string
}

func (s *Stamper) stamp(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	stamp, known := s.stamps[path]
	if !known {
		stamp = stampOf(path)
		s.stamps[path] = stamp
	}
	return stamp
}

// NewStamper returns one that has seen no file.
func NewStamper() *Stamper { return &Stamper{stamps: map[string]string{}} }

// ReadsOf stamps what a job is about to read.
func (s *Stamper) ReadsOf(ctx context.Context, request task.Request, options task.Options) Reads {
	paths := request.Files()
	for _, tool := range task.Tools(request, options) {
		paths = append(paths, options.Pool.Parts(ctx, tool)...)
	}
	reads := Reads{}
	for _, path := range paths {
		reads[path] = s.stamp(path)
	}
	return reads
}

// BuildOf returns a stamp for a tool with its libraries, which changes when any of them is rebuilt. It holds no path.
func (s *Stamper) BuildOf(ctx context.Context, pool *toolchain.Pool, tool string) string {
	var stamps []string
	for _, path := range pool.Parts(ctx, tool) {
		stamps = append(stamps, s.stamp(path))
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", stamps)))
}

var buildStamp = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Changed reports whether a file is another now. One that is not on this machine is not, so that any machine can sum up.
func (s *Stamper) Changed(reads Reads) bool {
	for path, stamp := range reads {
		if now := s.stamp(path); now != "" && now != stamp {
			return true
		}
	}
	return false
}

// NewerThan stands in for [Stamper.Changed] where a state has no stamps: it reports whether a file was modified after that was written.
func (r Reads) NewerThan(state string) bool {
	written := modified(state)
	for path := range r {
		if modified(path).After(written) {
			return true
		}
	}
	return false
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return time.Time{}
	}
	return info.ModTime()
}

// stampOf returns a small file's digest, a large one's size and date, and for a directory a digest of its files' sizes and dates.
func stampOf(path string) string {
	const small = 1 << 20
	path, _ = filepath.EvalSymlinks(path)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return stampOfDirectory(path)
	case info.Size() <= small:
		return string(outfile.DigestAt(path))
	}
	return sizeAndDate(info)
}

func sizeAndDate(info os.FileInfo) string {
	return fmt.Sprint(info.Size(), " bytes, ", info.ModTime().UTC().Format(time.RFC3339Nano))
}

func stampOfDirectory(path string) string {
	entries, _ := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(path, entry.Name())); err == nil && info.Mode().IsRegular() {
			files = append(files, entry.Name(), sizeAndDate(info))
		}
	}
	return string(outfile.DigestOf(fmt.Sprintf("%q", files)))
}
