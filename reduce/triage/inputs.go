package triage

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// input is one finding, as it lies on disk.
type input struct {
	path   string // as the user would spell it
	isCase bool   // a folder with a case.json
	name   string // unique among the inputs
	folder string // for its results, within the store
}

// inputEndings are those of the files that count when a folder is searched.
var inputEndings = []string{".mlir", ".mlirbc", ".md", ".txt"}

// findInputs returns the findings in some paths, sorted by name. Their names do not depend on the order of the paths.
func findInputs(paths []string, dir string) ([]input, error) {
	search := inputSearch{store: resolved(dir), found: map[string]input{}, entered: map[string]bool{}}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		if within(resolved(path), search.store) {
			return nil, fmt.Errorf("%s lies in the output folder %s, and inputs are never changed; name another folder", path, dir)
		}
		search.visit(path, true)
	}
	if len(search.found) == 0 {
		return nil, errors.New("no findings were found: no folder with a case.json, and no file that ends in " + strings.Join(inputEndings, ", "))
	}
	return named(search.found), nil
}

type inputSearch struct {
	store   string
	found   map[string]input // by location
	entered map[string]bool  // against cycles of links
}

// visit adds what a path holds. What cannot be read is added too, so that it is reported and not lost.
func (s inputSearch) visit(path string, explicit bool) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		if explicit || slices.Contains(inputEndings, strings.ToLower(filepath.Ext(path))) {
			s.found[location(path)] = input{path: path}
		}
		return
	}
	target := resolved(path)
	switch {
	case within(target, s.store) || s.entered[target] || !explicit && exists(filepath.Join(path, markerFile)):
		return
	case exists(filepath.Join(path, caseFile)):
		s.found[location(path)] = input{path: path, isCase: true}
		return
	}
	s.entered[target] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		s.found[location(path)] = input{path: path, isCase: true}
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			s.visit(filepath.Join(path, entry.Name()), false)
		}
	}
}

// named gives each input the shortest end of its location that no other has, and a folder.
func named(found map[string]input) []input {
	endings := map[string]int{}
	for at := range found {
		for _, ending := range endingsOf(at) {
			endings[ending]++
		}
	}
	var inputs []input
	folded := map[string]int{} // some file systems ignore case
	for _, at := range slices.Sorted(maps.Keys(found)) {
		in := found[at]
		for _, in.name = range endingsOf(at) {
			if endings[in.name] == 1 {
				break
			}
		}
		folded[strings.ToLower(in.name)]++
		inputs = append(inputs, in)
	}
	for i, in := range inputs {
		inputs[i].folder = folderFor(in.name, folded[strings.ToLower(in.name)] > 1)
	}
	slices.SortFunc(inputs, func(a, b input) int { return strings.Compare(a.name, b.name) })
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

// folderFor returns the name itself if it can be a folder of the store, and else a likeness that a hash keeps unique.
func folderFor(name string, contested bool) string {
	const longest = 200 // file systems allow 255 bytes
	reserved := strings.HasPrefix(name, ".") || strings.EqualFold(name, summaryFile) || strings.EqualFold(name, pageFile)
	if !contested && !reserved && !strings.Contains(name, "/") && len(name) <= longest && utf8.ValidString(name) {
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

func within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
