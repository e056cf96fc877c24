// Package localpath finds the paths of a user's machine in the words of a command, in IR and in what
// tools print, and cuts them down to what holds anywhere. No other package removes a path.
package localpath

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// LibraryDirectory stands in front of one of the runner's libraries.
const LibraryDirectory = "$MLIR_LIB/"

const (
	// A path starts after one of these, as in -x=PATH, @PATH or -LPATH.
	beforePath = `(?:^|[\s'"])-[A-Z]|^|file://|[\s=@,:'"({<>` + "`]"
	name       = `[^\s/\\,:='"(){}<>|;` + "`]+"
	// A directory may have spaces, since the separator after it shows where it ends.
	directory   = name + `(?: +(?:[^\s/\\,:='"(){}<>|;@~.-]` + `(?:` + name + `)?|\(\w+\)|- +` + name + `))*`
	unixPath    = `(?:~|\.\.?)?/(?:` + directory + `/+)*` + name + `/?`
	windowsPath = `(?:[A-Za-z]:[\\/]|\\\\\w)[\\/]*(?:` + directory + `[\\/]+)*` + name
)

var (
	anyPath       = regexp.MustCompile(`(` + beforePath + `)(` + unixPath + `|` + windowsPath + `)`)
	absoluteStart = regexp.MustCompile(`(?:` + beforePath + `)/`)
	inLLVMSources = regexp.MustCompile(`^.*/((?:mlir|llvm)/(?:lib|include)/.*\.(?:cpp|h|inc))$`)
	restOfPath    = regexp.MustCompile(`^(?:` + directory + `/+)*(?:` + name + `)?`)
)

// shortened returns what is left of a path.
func shortened(path string) string {
	trimmed := strings.TrimRight(path, `/\`)
	last := trimmed[strings.LastIndexAny(trimmed, `/\`)+1:]
	switch {
	case strings.HasPrefix(path, "/dev/"), path == "./"+last, path == "/"+last:
		return path
	case inLLVMSources.MatchString(path):
		return inLLVMSources.FindStringSubmatch(path)[1]
	case strings.HasPrefix(last, "libmlir_"):
		return LibraryDirectory + last
	}
	return last
}

// span is a path in a text whose directories, up to rest, are on this machine.
type span struct{ start, rest int }

// spansIn asks the file system, which alone can tell where a directory with odd characters in its name ends.
func spansIn(text string) (spans []span) {
	done := 0
	for _, match := range absoluteStart.FindAllStringIndex(text, -1) {
		at := span{start: match[1] - 1, rest: match[1]}
		if at.start < done {
			continue
		}
		for {
			next, _, isDirectory := strings.Cut(text[at.rest:min(len(text), at.rest+longestName)], "/")
			if !isDirectory || next == "" || !exists(text[at.start:at.rest+len(next)+1]) {
				break
			}
			at.rest += len(next) + 1
		}
		if at.rest > match[1] {
			spans, done = append(spans, at), at.rest
		}
	}
	return spans
}

const longestName = 256

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Named returns the files and directories that a word of a command names by their absolute paths.
func Named(word string) (paths []string) {
	for _, at := range spansIn(word) {
		for end := min(len(word), at.rest+longestName); end >= at.rest; end-- {
			endsHere := end == len(word) || strings.ContainsRune(" \t\n,:=\"'(){}", rune(word[end]))
			if endsHere && exists(word[at.start:end]) {
				paths = append(paths, word[at.start:end])
				break
			}
		}
	}
	return paths
}

// withoutOwnDirectories shortens the paths that lead into this machine's directories.
func withoutOwnDirectories(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range spansIn(text) {
		if at.start >= done {
			end := at.rest + len(restOfPath.FindString(text[at.rest:]))
			out.WriteString(text[done:at.start] + shortened(text[at.start:end]))
			done = end
		}
	}
	return out.String() + text[done:]
}

// withoutPaths shortens whatever looks like a path and is accepted as one.
func withoutPaths(text string, isPath func(string) bool) string {
	if !strings.ContainsAny(text, `/\`) {
		return text
	}
	return anyPath.ReplaceAllStringFunc(withoutOwnDirectories(text), func(match string) string {
		parts := anyPath.FindStringSubmatch(match)
		if !isPath(parts[2]) {
			return match
		}
		return parts[1] + shortened(parts[2])
	})
}

func always(string) bool { return true }

// Word returns a word of a command without its paths. One that leads nowhere here, such as a pattern for sed, is taken for none.
func Word(word string) string {
	return withoutPaths(word, func(path string) bool {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		return path[0] != '/' || slices.Contains([]string{"home", "Users"}, top)
	})
}
