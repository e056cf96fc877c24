package report

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/internal/irdiff"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/task"
)

// This file has what a maintainer reads first: the IR that the pass at fault is given, its command, and what it changes.
// Its blocks are marked as output, so that a reader of the report takes the program that follows.

func (w *issueWriter) passAlone() {
	x := w.explanation
	switch {
	case w.without&aroundPart != 0:
		w.rewrite()
	case x.Isolated != nil:
		w.isolated(*x.Isolated)
	case w.Harness != nil && w.Harness.Before != "":
		w.function()
	case x.Before != "" && (x.Before != w.Program || x.After != ""):
		w.aroundPass()
	default:
		w.rewrite()
	}
}

// given shows what the pass is given, and the command, which reads that.
func (w *issueWriter) given(program, command string) {
	w.addf("## The pass alone")
	w.addf("%s:", codeSpan(explain.PassInput))
	w.addf("%s", codeBlock("mlir "+issue.OutputMark, presentable(program)))
	w.addf("%s", codeBlock("sh "+issue.OutputMark, pipeline.Wrap(command, commandWidth, "  ")))
}

func (w *issueWriter) diff(before, after string) {
	w.addf("%s", codeBlock("diff "+issue.OutputMark, presentable(irdiff.Unified(before, irdiff.Renamed(after, before)))))
}

func (w *issueWriter) isolated(x explain.Isolated) {
	w.given(x.Before, x.Command)
	w.diff(x.Before, x.After)
	known := func(values []string) bool { return !slices.Contains(values, "") }
	if len(x.Results) == 0 || slices.Equal(x.Results, x.WrongResults) || !known(slices.Concat(x.Arguments, x.Results)) {
		return
	}
	var rows []string
	for i, argument := range x.Arguments {
		rows = append(rows, fmt.Sprintf("%%arg%d = %s", i, argument))
	}
	rows = append(rows, "before the pass it returns "+strings.Join(x.Results, ", "))
	if len(x.WrongResults) > 0 && known(x.WrongResults) {
		rows = append(rows, "after the pass it returns  "+strings.Join(x.WrongResults, ", "))
	}
	w.addf("By the meaning of its ops:")
	w.output(excerpt(strings.Join(rows, "\n")+"\n", ""))
}

// function shows what a harness runs, which says all that the IR around the pass would.
func (w *issueWriter) function() {
	h := w.Harness
	w.addf("## The function")
	w.addf("%s", codeBlock("mlir "+issue.OutputMark, presentable(h.Before)))
	w.addf("What %s changes:", w.passAtFault())
	w.diff(h.Before, h.After)
	if len(h.Inputs) > 0 {
		w.addf("Its arguments:")
		w.output(strings.Join(h.Inputs, "\n") + "\n")
	}
	columns := w.Columns()
	for i, column := range columns {
		if column.Output != "" && w.HasOutputs() {
			w.addf("Its results %s:", column.Phrase)
			w.output(excerpt(column.Output, columns[len(columns)-1-i].Output))
		}
	}
}

// passAtFault names the pass, or the passes, around which the explanation shows the IR.
func (w *issueWriter) passAtFault() string {
	if r := w.explanation.Rewrite; r != nil && !r.Lowered && !r.OutOfOrder && w.explanation.Runs(r.Pass) {
		return codeSpan("-" + r.Pass)
	}
	return w.suspects()
}

// aroundPass shows the whole program as the pass gets it, where no one function could be shown to go wrong.
func (w *issueWriter) aroundPass() {
	x := w.explanation
	if x.Before == w.Program {
		w.addf("## The pass alone")
		w.addf("It is given the program below.")
		w.addf("%s", codeBlock("sh "+issue.OutputMark, pipeline.Wrap(x.SuspectCommand, commandWidth, "  ")))
	} else {
		w.given(explain.WithoutModule(x.Before), strings.Replace(x.SuspectCommand, task.PortableFile, explain.PassInput, 1))
	}
	if x.After != "" {
		w.diff(explain.WithoutModule(x.Before), explain.WithoutModule(x.After))
	}
	w.rewrite()
}

func (w *issueWriter) rewrite() {
	r := w.explanation.Rewrite
	if !w.explanation.ShowsRewrite() || r.Before+r.After == "" || w.without&rewritePart != 0 {
		return
	}
	w.addf("## The rewrite")
	language := "diff "
	if r.Crashes() {
		language = "mlir "
		w.addf("This is what it is given:")
	}
	w.addf("%s", codeBlock(language+issue.OutputMark, presentable(r.Diff())))
}
