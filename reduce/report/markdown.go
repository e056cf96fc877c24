package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/finding"
)

// Markdown returns a result as an issue for llvm-project's tracker. Its first
// line is the title. It names no local path, and [Read] takes it back in.
func Markdown(r finding.Result) string {
	w := issueWriter{Result: r}
	if r.Explanation != nil {
		w.explanation = *r.Explanation
	}
	w.addf("# [mlir] %s", w.title())
	w.verdict()
	w.addf("## Program")
	w.addf("%s:", codeSpan(finding.PortableFile))
	w.addf("%s", codeBlock("mlir", presentable(r.Program)))
	w.commands()
	w.aroundPass()
	w.releases()
	return strings.Join(w.paragraphs, "\n\n") + "\n"
}

type issueWriter struct {
	finding.Result
	explanation finding.Explanation // zero if there is none
	paragraphs  []string
}

func (w *issueWriter) addf(format string, args ...any) {
	w.paragraphs = append(w.paragraphs, fmt.Sprintf(format, args...))
}

// message returns a message of the result as prose.
func (w *issueWriter) message(text string) string { return sentence(portableMessage(w.Result, text)) }

func (w *issueWriter) output(text string) { w.addf("%s", codeBlock("text "+outputMark, text)) }

// suspects names the suspect passes, or is empty.
func (w *issueWriter) suspects() string {
	var names []string
	for _, flag := range w.explanation.Suspects {
		name, _, _ := strings.Cut(flag, "=")
		names = append(names, name)
	}
	return listed(slices.Compact(names))
}

// listed joins names as code, in the way of a sentence.
func listed(names []string) string {
	var spans []string
	for _, name := range names {
		spans = append(spans, codeSpan(name))
	}
	if last := len(spans) - 1; last > 0 {
		return strings.Join(spans[:last], ", ") + " and " + spans[last]
	}
	return strings.Join(spans, "")
}

// endless is the signature of a side that had to be stopped.
const endless = "does not end"

// broken returns the side that crashes or hangs, or nil.
func broken(r finding.Result) *finding.Side {
	for _, side := range []*finding.Side{r.Variant, r.Baseline} {
		if side != nil && side.Signature != "" {
			return side
		}
	}
	return nil
}

func (w *issueWriter) fault() *finding.Fault {
	if w.Baseline == nil {
		return nil
	}
	return w.Baseline.Fault
}

// needs says whether the bug shows with the suspects or without them.
func (w *issueWriter) needs() string {
	x := w.explanation
	if len(x.Suspects) == 0 {
		return ""
	}
	inVariant := len(x.VariantPasses) > len(x.BaselinePasses) || !slices.Contains(x.BaselinePasses, x.Suspects[0])
	switch {
	case w.Verdict == interestingness.WrongCode && x.WrongSide != baselineMark && x.WrongSide != variantMark:
		return " with and without " + w.suspects()
	case inVariant == (x.WrongSide == variantMark):
		return " with " + w.suspects()
	}
	return " without " + w.suspects()
}

func (w *issueWriter) title() string {
	switch side := broken(w.Result); {
	case w.Verdict == interestingness.WrongCode:
		const mostOps = 2
		what := "Different results"
		if w.explanation.WrongSide == baselineMark || w.explanation.WrongSide == variantMark {
			what = "Wrong result"
		}
		if ops := w.explanation.Touched; len(ops) > 0 && len(ops) <= mostOps {
			what += " for " + listed(ops)
		}
		return what + cmp.Or(w.needs(), " from two pipelines")
	case w.Verdict == interestingness.Crash && side != nil && side.Signature == endless:
		return "Hang" + w.needs()
	case w.Verdict == interestingness.Crash:
		return "Crash" + w.needs()
	case w.Verdict == interestingness.UndefinedInput && w.fault() != nil && w.fault().Op != "":
		return "Undefined behaviour at " + codeSpan(w.fault().Op)
	case w.Verdict == interestingness.UndefinedInput:
		return "Undefined behaviour in the program"
	case w.Verdict == interestingness.NotReproduced:
		return "Not reproduced"
	}
	return "Reduced test case"
}

func (w *issueWriter) verdict() {
	on := "On a build of MLIR of unknown release"
	if w.Release != 0 {
		on = fmt.Sprintf("On MLIR %d", w.Release)
	}
	switch w.Verdict {
	case interestingness.WrongCode:
		w.addf("%s, the program below prints different results%s. %s", on, w.contrast(), w.definedness())
		if side := w.explanation.WrongSide; side == baselineMark || side == variantMark {
			w.addf("The %s looks wrong:", side)
		} else if w.Explanation != nil {
			w.addf("It is not known which of the two is wrong.")
		}
		w.bullets(w.explanation.Evidence)
	case interestingness.Crash:
		what := "a crash"
		if side := broken(w.Result); side != nil && side.Signature == endless {
			what = "a hang"
		}
		w.addf("%s, the program below causes %s%s.", on, what, w.needs())
	case interestingness.UndefinedInput:
		w.addf("%s, the program below has undefined behaviour under the baseline's lowering, so its output does not show a miscompile:", on)
		reason := w.Reason
		if w.fault() != nil {
			reason = w.fault().Message
		}
		w.output(portableMessage(w.Result, reason))
		if w.fault() != nil {
			w.addf("If the op is defined for these values, a pass of that lowering is at fault.")
		}
	case interestingness.NotReproduced:
		w.addf("%s, the program below does not show the bug:", on)
		w.output(portableMessage(w.Result, w.Reason))
	case interestingness.Accepted:
		w.addf("A test script accepts the program below.")
	}
	for _, remark := range w.explanation.Remarks {
		// What follows the semicolon is advice to the reporter.
		if fact, _, advises := strings.Cut(remark, "; "); advises {
			remark = fact + "."
		}
		w.addf("%s", w.message(remark))
	}
}

func (w *issueWriter) contrast() string {
	if suspects := w.suspects(); suspects != "" {
		return " with and without " + suspects
	}
	return " under two pipelines"
}

func (w *issueWriter) definedness() string {
	if w.Baseline != nil && w.Baseline.Sanitizer == "clean" {
		return "Interpreting the baseline's LLVM dialect finds no undefined behaviour in it."
	}
	return "It could not be checked for undefined behaviour, but the baseline prints the same from run to run, under `MALLOC_PERTURB_` and under `-O3`."
}

func (w *issueWriter) bullets(sentences []string) {
	var items []string
	for _, text := range sentences {
		items = append(items, "- "+w.message(text))
	}
	if len(items) > 0 {
		w.addf("%s", strings.Join(items, "\n"))
	}
}

func (w *issueWriter) commands() {
	if w.Baseline == nil || w.Variant == nil {
		return
	}
	w.addf("## To reproduce")
	if strings.Contains(withoutPaths(w.Baseline.Portable+" "+w.Variant.Portable), libraryFolder) {
		w.addf("`$MLIR_LIB` is the `lib` folder of the build.")
	}
	// A baseline that only reads the program is not worth showing.
	if w.Verdict != interestingness.Crash || broken(w.Result) != w.Variant || strings.Contains(w.Baseline.Portable, " -") {
		w.addf("### Baseline")
		w.side(w.Baseline, baselineMark)
		w.addf("### Variant")
	}
	w.side(w.Variant, variantMark)
}

func (w *issueWriter) side(side *finding.Side, mark string) {
	w.addf("%s", codeBlock("sh "+mark, pipeline.Wrap(withoutPaths(side.Portable), commandWidth, "  ")))
	ran := side.Sanitizer != "" && (w.Verdict != interestingness.Crash || strings.Contains(side.Portable, "-runner"))
	switch {
	case ran && side.Output != "":
		w.addf("Output:")
		w.output(excerpt(side.Output, w.other(side).Output))
	case ran && side.Failure == "":
		w.addf("It prints nothing.")
	}
	if side.Failure != "" {
		w.addf("It fails:")
		failure := stageNumber.ReplaceAllString(side.Failure, "")
		for _, frame := range strings.Split(side.Signature, ", in ")[1:] {
			// A frame with no name is an offset into this build.
			if !strings.Contains(frame, "+") {
				failure += "\n    in " + frame
			}
		}
		w.output(portableMessage(w.Result, failure))
	}
}

func (w *issueWriter) other(side *finding.Side) *finding.Side {
	if side == w.Baseline {
		return w.Variant
	}
	return w.Baseline
}

// excerpt returns as much of an output as an issue has room for, from a little before where it differs from another.
func excerpt(output, other string) string {
	const mostLines, context, widest = 40, 3, 400
	lines, others := strings.Split(strings.TrimSuffix(output, "\n"), "\n"), strings.Split(other, "\n")
	same := 0
	for same < min(len(lines), len(others)) && lines[same] == others[same] {
		same++
	}
	start := 0
	if same >= mostLines && other != output {
		start = same - context
	}
	end := min(len(lines), start+mostLines)
	var out strings.Builder
	if start > 0 {
		fmt.Fprintf(&out, "[%d lines left out]\n", start)
	}
	for i := start; i < end; i++ {
		line, from := lines[i], 0
		for len(line) > widest && i < len(others) && line != others[i] && from < min(len(line), len(others[i])) && line[from] == others[i][from] {
			from++
		}
		if from > widest/2 {
			line = "[...]" + line[from-widest/2:]
		}
		if len(line) > widest {
			line = line[:widest] + "[...]"
		}
		out.WriteString(line + "\n")
	}
	if end < len(lines) {
		fmt.Fprintf(&out, "[%d lines left out]\n", len(lines)-end)
	}
	return out.String()
}

func (w *issueWriter) aroundPass() {
	x := w.explanation
	// An issue must stay under the tracker's limit of 64 KiB, and these parts can be made again from the rest.
	const longest = 24 << 10
	if x.Before == "" || x.Before == w.Program && x.After == "" || len(x.Before)+len(x.After) > longest {
		return
	}
	w.addf("## The IR around the pass")
	command := withoutPaths(x.SuspectCommand)
	if x.Before == w.Program {
		w.addf("The pass is given the program as it stands.")
	} else {
		const file = "before.mlir"
		command = strings.Replace(command, finding.PortableFile, file, 1)
		w.addf("The passes before it give, once that is reduced again, %s:", codeSpan(file))
		w.addf("%s", codeBlock("mlir", presentable(x.Before)))
	}
	w.addf("%s", codeBlock("sh", pipeline.Wrap(command, commandWidth, "  ")))
	if x.After != "" {
		w.addf("After the pass:")
		w.addf("%s", codeBlock("mlir "+outputMark, presentable(x.After)))
	}
}

func (w *issueWriter) releases() {
	if len(w.explanation.Releases) == 0 {
		return
	}
	table := "| Release | Result |\n| --- | --- |"
	for _, row := range w.explanation.Releases {
		table += fmt.Sprintf("\n| MLIR %d | %s |", row.Release, row.Outcome)
	}
	w.addf("## Releases")
	w.addf("%s", table)
}
