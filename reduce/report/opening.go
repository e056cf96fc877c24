package report

import (
	"cmp"
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
)

// This file has the paragraphs before the program.

// says adds a sentence on the program, and then the evidence.
func (w *issueWriter) says(claim string) {
	checked, _ := w.Definedness()
	w.addf("%s. %s", claim, sentence(w.Extent()+" "+w.Reliability()+" "+checked))
}

// theProgram starts a sentence on the program.
func (w *issueWriter) theProgram() string { return w.on() + ", the program below " }

func (w *issueWriter) on() string {
	if name, _ := w.Toolchains(); name != "" {
		return "On " + name
	}
	return "On a build of MLIR of unknown release"
}

// claim says what the program shows, in the words of the verdict's row unless the result says more.
func (w *issueWriter) claim() {
	claim := w.theProgram() + w.Verdict.Meaning().Claim
	switch {
	case w.Verdict == verdict.WrongCode:
		w.claimWrongCode(claim)
	case w.Verdict == verdict.Crash:
		w.claimCrash(claim)
	case w.Verdict == verdict.UndefinedInput:
		w.claimUndefined(claim)
	case w.Verdict == verdict.AllowedDifference:
		w.says(claim + ", and " + w.message(w.Reason))
	case w.Verdict.IsBug():
		w.says(claim + w.needs())
	default:
		w.addf("%s:", claim)
		w.output(portableMessage(w.Result, w.Reason))
	}
}

func (w *issueWriter) claimWrongCode(usual string) {
	switch {
	case w.Step != nil:
		w.claimWrongStep()
	case w.Varies:
		w.says(w.theProgram() + "is compiled to code that prints something else from one compilation to the next")
	case w.Reference == symptom.ExpectedOutput:
		w.says(w.theProgram() + "does not print what is expected of it")
	case w.Reference == symptom.AsWritten:
		w.says(w.theProgram() + "does not print what the documented meaning of its ops gives")
	case w.BaselineOpt != "":
		good, bad := w.goodAndBad()
		w.says(fmt.Sprintf("The program below prints one thing on %s, the baseline, and another on %s, the variant", good, bad))
		w.wrongSide()
	default:
		w.says(usual + w.contrast())
		w.wrongSide()
		if w.fault() != nil && !w.fault().Harmless {
			w.addf("Once the baseline has lowered it:")
			w.output(portableMessage(w.Result, w.fault().Message))
		}
	}
}

func (w *issueWriter) claimWrongStep() {
	pass := cmp.Or(w.suspects(), "the last pass")
	if fault := w.Variant.Fault; fault != nil {
		w.says(fmt.Sprintf("%sis given undefined behaviour by %s", w.theProgram(), pass))
		w.addf("After the pass:")
		w.output(portableMessage(w.Result, fault.Message))
	} else {
		w.says(fmt.Sprintf("%sis changed by %s into IR that does something else, by the documented meaning of its ops",
			w.theProgram(), pass))
	}
	if agreement := w.Agreement(); agreement != "" {
		w.addf("%s", agreement)
	}
}

func (w *issueWriter) claimCrash(usual string) {
	switch crashed, crash := w.Crash(); {
	case w.ProgramDies() && !crash.Hang:
		w.says(w.theProgram() + "is miscompiled" + w.needs() + ": the compiler ends well, and the compiled program crashes")
	case crashed != nil && crashed.StoppedAfter > 0:
		w.says(fmt.Sprintf("%sseems to cause a hang%s: it had not ended after %d s", w.theProgram(), w.needs(), crashed.StoppedAfter))
	case crash.Limit != "":
		w.says(fmt.Sprintf("%s, a tool that is given the program below%s had to be stopped at %s", w.on(), w.needs(), crash.Limit))
	case crash.Hang:
		w.says(w.theProgram() + "causes a hang" + w.needs())
	default:
		w.says(usual + w.needs())
	}
}

func (w *issueWriter) claimUndefined(usual string) {
	const so = ", so its output does not show a miscompile:"
	switch fault := w.fault(); {
	case fault == nil:
		w.addf("%sseems to have undefined behaviour%s", w.theProgram(), so)
		w.output(portableMessage(w.Result, w.Reason))
	case fault.AsWritten:
		w.addf("%s:", usual)
		w.output(portableMessage(w.Result, fault.Message))
	default:
		w.addf("%shas undefined behaviour once it is lowered%s", w.theProgram(), so)
		w.output(portableMessage(w.Result, fault.Message))
		w.addf("If the op is defined for these values, a pass of that lowering is at fault.")
	}
}

// opening writes the paragraphs before the program.
func (w *issueWriter) opening() {
	w.claim()
	if r := w.explanation.Rewrite; r != nil && r.Effect != "" {
		w.addf("A step that changes what the program does is %s. %s", r.Name(codeSpan), w.message(r.Effect))
	} else if w.explanation.ShowsRewrite() {
		w.addf("It happens in %s.", r.Name(codeSpan))
	}
	for _, remark := range w.explanation.Remarks {
		w.addf("%s", w.message(remark))
	}
	if build := w.Build; build != nil && build.Assertions {
		w.addf("The tool is %s, built with assertions.", sentence(build.Version))
	} else if build != nil {
		w.addf("The tool is %s, built without assertions.", sentence(build.Version))
	}
	if w.After != nil && w.Stopped != "" {
		w.addf("The reduction was cut short, so a smaller program may show the same.")
	}
}

func (w *issueWriter) contrast() string {
	if suspects := w.suspects(); suspects != "" {
		return " with and without " + suspects
	}
	return " under two pipelines"
}

func (w *issueWriter) wrongSide() {
	if w.knowsWrongSide() {
		w.addf("The %s looks wrong:", w.explanation.WrongSide)
	} else if w.Explanation != nil {
		w.addf("It is not known which of the two is wrong.")
	}
	var items []string
	for _, text := range w.explanation.Evidence {
		items = append(items, "- "+w.message(text))
	}
	if len(items) > 0 {
		w.addf("%s", strings.Join(items, "\n"))
	}
}
