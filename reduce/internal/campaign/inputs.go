// Package campaign is what scan and triage share: finding their inputs, dividing those into
// shards, working through them, the output directory, and the finding directories that one writes and the other reads.
package campaign

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"mlir-reduce-diff/reduce/outfile"
)

// Input is one file or finding directory, as it lies on disk.
type Input struct {
	Path      string // as the user would spell it
	IsCase    bool   // a directory with a case.json
	Name      string // unique among the inputs
	Directory string // a likeness of the name that can be a file's, within the output directory
}

// Search says which files are inputs, and where their results go.
type Search struct {
	Output   string   // the directory, in which no input may lie
	Reserved []string // names, in lower case, that mean something else there
	What     string   // the inputs, in the plural, for messages
	Endings  []string // of the files that count when a directory is searched
	Markers  []string // files that mark a directory as one to leave out, unless it is named
}

// Find returns the inputs in some paths, sorted by name. Their names do not depend on the order of the paths.
func (s Search) Find(paths []string) ([]Input, error) {
	w := walk{Search: s, store: resolved(s.Output), found: map[string]Input{}, entered: map[string]bool{}}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		if within(resolved(path), w.store) {
			return nil, fmt.Errorf("%s lies in the output directory %s, and inputs are never changed; name another", path, s.Output)
		}
		w.visit(path, true)
	}
	if len(w.found) == 0 {
		return nil, fmt.Errorf("no %s were found: no directory with a %s, and no file that ends in %s",
			s.What, CaseFile, strings.Join(s.Endings, ", "))
	}
	return s.named(w.found), nil
}

type walk struct {
	Search
	store   string
	found   map[string]Input // by location
	entered map[string]bool  // against cycles of links
}

// visit adds what a path holds. What cannot be read is added too, so that it is reported and not lost.
func (s walk) visit(path string, explicit bool) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		if explicit || slices.Contains(s.Endings, strings.ToLower(filepath.Ext(path))) {
			s.found[location(path)] = Input{Path: path}
		}
		return
	}
	target := resolved(path)
	marks := func(name string) bool { return outfile.Exists(filepath.Join(path, name)) }
	switch {
	case within(target, s.store) || s.entered[target] || !explicit && slices.ContainsFunc(s.Markers, marks):
		return
	case marks(CaseFile):
		s.found[location(path)] = Input{Path: path, IsCase: true}
		return
	}
	s.entered[target] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		s.found[location(path)] = Input{Path: path, IsCase: true}
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			s.visit(filepath.Join(path, entry.Name()), false)
		}
	}
}

// named gives each input the shortest end of its location that no other has, and a directory.
func (s Search) named(found map[string]Input) []Input {
	endings := map[string]int{}
	for at := range found {
		for _, ending := range endingsOf(at) {
			endings[ending]++
		}
	}
	var inputs []Input
	folded := map[string]int{} // some file systems ignore case
	for _, at := range slices.Sorted(maps.Keys(found)) {
		in := found[at]
		for _, in.Name = range endingsOf(at) {
			if endings[in.Name] == 1 {
				break
			}
		}
		folded[strings.ToLower(in.Name)]++
		inputs = append(inputs, in)
	}
	for i, in := range inputs {
		inputs[i].Directory = s.directoryFor(in.Name, folded[strings.ToLower(in.Name)] > 1)
	}
	slices.SortFunc(inputs, func(a, b Input) int { return strings.Compare(a.Name, b.Name) })
	return inputs
}

// endingsOf returns c, b/c, a/b/c and /a/b/c for /a/b/c.
func endingsOf(path string) []string {
	parts := strings.Split(filepath.ToSlash(path), "/")
	var endings []string
	for i := range slices.Backward(parts) {
		endings = append(endings, strings.Join(parts[i:], "/"))
	}
	return endings
}

// directoryFor returns the name itself if it can be a directory of the store, and else a likeness that a hash keeps unique.
func (s Search) directoryFor(name string, contested bool) string {
	const longest = 200 // file systems allow 255 bytes
	reserved := strings.HasPrefix(name, ".") || slices.Contains(s.Reserved, strings.ToLower(name))
	isFileName := !strings.Contains(name, "/") && len(name) <= longest && utf8.ValidString(name)
	if !contested && !reserved && isFileName {
		return name
	}
	likeness := strings.ToValidUTF8(strings.ReplaceAll(name[:min(len(name), longest)], "/", "_"), "_")
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x", strings.TrimLeft(likeness, "."), hash[:6])
}

// location is the same however a path is spelled, but keeps the name of a link.
func location(path string) string {
	if base := filepath.Base(path); base != "." && base != ".." {
		return filepath.Join(resolved(filepath.Dir(filepath.Clean(path))), base)
	}
	return resolved(path)
}

// resolved returns a path as an absolute one, without links if it exists.
func resolved(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path
}

func within(path, directory string) bool {
	relative, err := filepath.Rel(directory, path)
	return err == nil && filepath.IsLocal(relative)
}
