package pipeline

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/toolchain"
)

// Failure says how a stage failed.
type Failure struct {
	Tool       string
	Stage      int      // from 1, or 0 for a tool that is no part of a pipe
	Ending     string   // as in "exited with status 1"
	Diagnostic []string // the first lines of what it said
}

// Failure describes an outcome that is not OK.
func (o Outcome) Failure() Failure {
	const shownLines, shownWidth = 4, 300
	f := Failure{Tool: o.Tool, Stage: o.Stage + 1, Ending: o.Ending()}
	if o.Limit == toolchain.TimeLimit && o.Elapsed >= time.Second {
		f.Ending += fmt.Sprintf(" of %.0f s", math.Floor(o.Elapsed.Seconds()))
	}
	for line := range strings.Lines(strings.TrimSpace(beforeCrash(o.Stderr))) {
		if len(f.Diagnostic) == shownLines {
			break
		}
		f.Diagnostic = append(f.Diagnostic, fmt.Sprintf("%.*s", shownWidth, strings.TrimSuffix(line, "\n")))
	}
	return f
}

// In returns the failure with the program's name, if it is that of the first stage, which was given the program on stdin.
func (f Failure) In(file string) Failure {
	if f.Stage == 1 {
		return f.Reading(file)
	}
	return f
}

// Reading returns the failure with a name for whatever the tool has read on stdin.
func (f Failure) Reading(file string) Failure {
	f.Diagnostic = slices.Clone(f.Diagnostic)
	for i, line := range f.Diagnostic {
		f.Diagnostic[i] = strings.ReplaceAll(line, "<stdin>", file)
	}
	return f
}

func (f Failure) heading() string {
	if f.Stage == 0 {
		return f.Tool + " " + f.Ending
	}
	return fmt.Sprintf("%s (stage %d) %s", f.Tool, f.Stage, f.Ending)
}

// Gist returns the failure in one line.
func (f Failure) Gist() string {
	if len(f.Diagnostic) == 0 {
		return f.heading()
	}
	return fmt.Sprintf("%s: %.160s", f.heading(), strings.TrimSuffix(f.Diagnostic[0], "."))
}

func (f Failure) String() string {
	if len(f.Diagnostic) == 0 {
		return f.heading()
	}
	return f.heading() + ":\n    " + strings.Join(f.Diagnostic, "\n    ")
}
