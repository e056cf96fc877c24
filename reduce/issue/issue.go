// Package issue reads bug reports. It is no library API, and may change.
//
// A report is a stranger's text. Its commands never reach a shell as written: they are
// parsed into stages of MLIR tools and checked against what a report may ask
// for, and so is its program. Those checks give clear refusals. What they miss is
// left to the kernel, which confines the tools.
package issue

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/internal/source"
	"mlir-reduce-diff/reduce/task"
)

// longestReport is far above what a tracker takes. Reproducer files may be longer.
const longestReport = 16 << 20

var (
	markup     = regexp.MustCompile("(?m)^[ \t>]*(```|~~~|<(pre|details|html|table|body|div)\\b)")
	proseFiles = []string{".md", ".markdown", ".html", ".htm", ".eml"}
)

// Is reports whether text is a bug report or an mlir-opt crash reproducer, and
// not a plain program. Nothing in a program's comments or strings makes it a report.
func Is(name, text string) bool {
	if mlirtext.IsBytecode(text) {
		return false
	}
	text, release := abbrev.Program(text) // since source.BareCode makes a copy
	defer release()
	code := source.BareCode(text)
	return isProse(code) || hasReproducer(code) ||
		slices.Contains(proseFiles, strings.ToLower(filepath.Ext(name))) && !startsProgram(strings.TrimSpace(text))
}

// isProse reports whether the result of source.BareCode has anything that only reports have.
func isProse(code string) bool {
	for line := range strings.Lines(code) {
		// Programs can be very long, and few of their lines get past the cheap tests.
		if strings.ContainsAny(line[:min(len(line), 16)], "`~<") && markup.MatchString(line) || invokesTool(line) {
			return true
		}
	}
	return false
}

// Read finds the program and the commands in a report. Given has the report's
// name and whatever the user's own flags supply, which overrides or completes
// the report and is not checked. Trust lifts the confinement and the limits on the
// program, but not those on the commands.
//
// Where the report is open to several readings, the result is the likeliest and holds the others.
// The program is preceded by empty lines, so that its line numbers are the report's.
func Read(text string, given task.Request, trust bool) (task.Request, error) {
	given.Embedded = true
	if !trust {
		given.Vet = vetProgram
		given.Guard = &toolchain.Guard{Named: given.Files(), MayRun: vetLowered}
		given.Baseline, given.Variant = given.Baseline.AsUsersOwn(), given.Variant.AsUsersOwn()
	}
	readings, err := read(text, given)
	if err != nil {
		return task.Request{}, fmt.Errorf("%s: %w", given.Name, err)
	}
	for i := 0; i < len(readings) && !trust; i++ {
		// A diagnostic quotes the line that a location names, from any file.
		readings[i].Program = localpath.Locations(readings[i].Program)
	}
	request := readings[0]
	if len(readings) > 1 {
		request.Otherwise = readings[1:]
	}
	return request, nil
}

func read(text string, given task.Request) ([]task.Request, error) {
	doc, err := parseDocument(localpath.WithoutLookups(text))
	if err != nil {
		return nil, err
	}
	if len(doc.programs) == 0 {
		return nil,
			errors.New("no MLIR program was found; if it is an attachment, give that file with --flag, or with --baseline and --variant")
	}
	given.QuotesAssertion, given.Expected = doc.complaint.assertion, doc.expected
	if reader := doc.issueReader(); reader != nil && given.Variant.Empty() && len(given.Flags) == 0 && len(given.Script) == 0 {
		return doc.readingsBy(reader, given)
	}
	if !complete(given) {
		return doc.readings(given)
	}
	given.Program = doc.program("")
	// The user's own command may run the stored pipeline.
	_, _, err = takeReproducer(given.Program)
	return []task.Request{given}, err
}

// complete reports whether the user's flags leave nothing to take from a report but its program.
func complete(r task.Request) bool {
	hasBoth := !r.Baseline.Empty() && !r.Variant.Empty()
	hasEither := !r.Baseline.Empty() || !r.Variant.Empty()
	return len(r.Script) > 0 || hasBoth || len(r.Flags) > 0 && hasEither
}
