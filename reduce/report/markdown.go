// Package report writes a result as a bug report or as a lit test. It is no library API, and may change.
package report

import (
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/task"
)

// longestIssue is what GitHub takes. It counts characters, of which a text has no more than it has bytes.
const longestIssue = 65535

// parts is a set of the parts of an issue that can grow without bound.
type parts uint

const (
	aroundPart parts = 1 << iota
	rewritePart
	outputsPart
	programPart
	commandsPart

	details = aroundPart | rewritePart
)

// omissions lists what an issue can do without, from the least loss to the greatest.
var omissions = []parts{
	0, aroundPart, details, details | outputsPart, details | programPart,
	details | programPart | outputsPart, details | programPart | commandsPart,
}

// Markdown returns a result as an issue for llvm-project's tracker. Its first line is the title. It names no
// local path, and [issue.Read] takes it back in. Parts that would make it too long for the tracker are left out.
func Markdown(r finding.Result) (text string) {
	for _, without := range omissions {
		w := issueWriter{Result: r, without: without}
		if r.Explanation != nil {
			w.explanation = *r.Explanation
		}
		w.addf("# [%s] %s", w.project(), w.title())
		w.opening()
		w.passAlone()
		w.program()
		w.commands()
		w.stepOutputs()
		w.releases()
		text = strings.Join(w.paragraphs, "\n\n") + "\n"
		if len(text) <= longestIssue {
			break
		}
	}
	return text
}

type issueWriter struct {
	finding.Result
	explanation explain.Explanation // zero if there is none
	without     parts
	paragraphs  []string
}

func (w *issueWriter) addf(format string, args ...any) {
	w.paragraphs = append(w.paragraphs, strings.TrimSuffix(fmt.Sprintf(format, args...), " "))
}

// message returns a message of the result as prose.
func (w *issueWriter) message(text string) string { return sentence(portableMessage(w.Result, text)) }

func (w *issueWriter) output(text string) {
	w.addf("%s", codeBlock("text "+issue.OutputMark, localpath.Message(text)))
}

func (w *issueWriter) program() {
	w.addf("## Program")
	if w.explanation.Isolated != nil && w.without&aroundPart == 0 {
		w.addf("Running this program shows the bug.")
	}
	if w.without&programPart != 0 {
		w.addf("At %d bytes it is too long for an issue, and has to be attached as %s.", len(w.Program), codeSpan(task.PortableFile))
		return
	}
	w.addf("%s:", codeSpan(task.PortableFile))
	w.addf("%s", codeBlock("mlir", presentable(w.Program)))
}

func (w *issueWriter) commands() {
	if w.Baseline == nil || w.Variant == nil {
		return
	}
	w.addf("## To reproduce")
	if w.without&commandsPart != 0 {
		w.addf("The commands are too long for an issue, and have to be attached.")
		return
	}
	if strings.Contains(w.Baseline.Portable+" "+w.Variant.Portable, localpath.LibraryDirectory) {
		w.addf("`$MLIR_LIB` is the `lib` directory of the build.")
	}
	if side, alone := w.OneCommand(); alone {
		columns := w.Columns()
		other := columns[len(columns)-1].Side
		if w.Reference != "" {
			other = w.Baseline
		}
		w.side(side, other, issue.VariantMark)
		if w.Reference != "" && w.without&outputsPart == 0 {
			w.addf("It should print:")
			mark, right := issue.OutputMark, excerpt(other.Output, side.Output)
			if w.Reference == symptom.ExpectedOutput && strings.TrimSpace(right) == strings.TrimSpace(other.Output) {
				mark = issue.ExpectedMark
			}
			w.addf("%s", codeBlock("text "+mark, localpath.Message(right)))
		}
		return
	}
	baselineOn := ""
	variantOn := ""
	baseline := issue.BaselineMark
	variant := issue.VariantMark
	if bad, good := w.Toolchains(); good != "" && bad != "" {
		baselineOn, variantOn = ", on "+sentence(good), ", on "+sentence(bad)
	}
	if w.BaselineRelease != 0 && w.Release != 0 && w.BaselineRelease != w.Release {
		baseline, variant = fmt.Sprint(issue.BaselineMark, " ", w.BaselineRelease), fmt.Sprint(issue.VariantMark, " ", w.Release)
	}
	w.addf("### Baseline%s", baselineOn)
	w.side(w.Baseline, w.Variant, baseline)
	w.addf("### Variant%s", variantOn)
	w.side(w.Variant, w.Baseline, variant)
}

func (w *issueWriter) side(side, other *finding.Side, mark string) {
	w.addf("%s", codeBlock("sh "+mark, pipeline.Wrap(side.Portable, commandWidth, "  ")))
	switch {
	case !side.Runs():
	case side.Output != "" && w.without&outputsPart != 0:
		w.addf("The output is too long for an issue.")
	case side.Output != "":
		w.addf("Output:")
		w.output(excerpt(side.Output, other.Output))
	case side.Failure == "":
		w.addf("It prints nothing.")
	}
	if side.OtherOutput != nil && w.without&outputsPart == 0 {
		w.addf("Another time:")
		w.output(excerpt(*side.OtherOutput, side.Output))
	}
	if side.Failure == "" {
		return
	}
	failure := stageNumber.ReplaceAllString(side.Failure, "")
	if crashed, crash := w.Crash(); crashed == side {
		frames := w.explanation.Stack
		if len(frames) == 0 {
			frames = crash.NamedFrames()
		}
		for _, frame := range frames {
			failure += fmt.Sprintf("\n    in %.300s", frame)
		}
	}
	w.addf("It fails:")
	w.output(portableMessage(w.Result, failure))
}

// stepOutputs shows what IR prints that no command runs.
func (w *issueWriter) stepOutputs() {
	if w.Step == nil || !w.HasOutputs() || w.without&outputsPart != 0 {
		return
	}
	w.addf("By the meaning of its ops, the IR before the pass prints:")
	w.output(excerpt(w.Baseline.Output, w.Variant.Output))
	w.addf("And the IR after it:")
	w.output(excerpt(w.Variant.Output, w.Baseline.Output))
}

func (w *issueWriter) releases() {
	if len(w.explanation.Releases) == 0 {
		return
	}
	table := "| Release | Result |\n| --- | --- |"
	for _, row := range w.explanation.Releases {
		table += fmt.Sprintf("\n| MLIR %d | %s |", row.Release, row.Result())
	}
	w.addf("## Releases")
	w.addf("%s", table)
}
