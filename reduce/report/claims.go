package report

import (
	"cmp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/localpath"
)

// This file has what a report claims: its title and its opening paragraphs.

// suspects names the suspect passes, or is empty. One that both sides have is told by its options.
func (w *issueWriter) suspects() string {
	var names []string
	for _, flag := range w.explanation.Suspects {
		name, _, _ := strings.Cut(flag, "=")
		inBaseline, inVariant := spellings(name, w.explanation.BaselinePasses, w.Baseline), spellings(name, w.explanation.VariantPasses, w.Variant)
		if len(inBaseline) > 0 && len(inVariant) > 0 && !slices.Equal(inBaseline, inVariant) {
			name = localpath.Word(flag)
		}
		names = append(names, name)
	}
	return listed(slices.Compact(names))
}

// spellings returns those of a side's passes, or else of its flags, that have a name.
func spellings(name string, passes []string, side *finding.Side) []string {
	if len(passes) == 0 {
		passes = flagsIn(side)
	}
	return slices.DeleteFunc(slices.Clone(passes), func(flag string) bool { return flag != name && !strings.HasPrefix(flag, name+"=") })
}

func (w *issueWriter) knowsWrongSide() bool {
	return w.explanation.WrongSide == finding.BaselineSide || w.explanation.WrongSide == finding.VariantSide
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
	if w.Failing() != nil || w.Reference != "" || w.BaselineOpt != "" {
		return " with " + w.suspects()
	}
	inVariant := len(x.VariantPasses) > len(x.BaselinePasses) || !slices.Contains(x.BaselinePasses, x.Suspects[0])
	switch {
	case !w.knowsWrongSide():
		return " with and without " + w.suspects()
	case w.Varies || inVariant == (x.WrongSide == finding.VariantSide):
		return " with " + w.suspects()
	}
	return " without " + w.suspects()
}

// title names the failure, and the rewrite at fault where that says more than the suspects do.
func (w *issueWriter) title() string {
	r := w.explanation.Rewrite
	if r == nil || r.Lowered || r.Kind == finding.PassRewrite && !r.Scheduled && w.explanation.Suspected(r.Pass) {
		return w.failure()
	}
	switch {
	case w.Verdict == interestingness.WrongCode && w.BaselineOpt != "":
		return w.betweenToolchains() + ", from " + r.Name(codeSpan)
	case w.Verdict == interestingness.WrongCode && (r.Scheduled || !w.knowsWrongSide()):
		return "The result changes with " + r.Name(codeSpan)
	case w.Verdict == interestingness.WrongCode:
		return "Wrong result from " + r.Name(codeSpan)
	case w.Verdict == interestingness.InvalidIR:
		return "Invalid IR from " + r.Name(codeSpan)
	case r.Crashes():
		return "Crash in " + r.Name(codeSpan)
	}
	return w.failure() + ", from " + r.Name(codeSpan)
}

func (w *issueWriter) failure() string {
	switch crashed, crash := w.Crash(); {
	case w.Verdict == interestingness.WrongCode && w.BaselineOpt != "":
		return w.betweenToolchains() + w.needs()
	case w.Verdict == interestingness.InvalidIR:
		return "Invalid IR" + w.needs()
	case w.Verdict == interestingness.CompileError:
		return "Error on valid IR" + w.needs()
	case w.Verdict == interestingness.WrongCode:
		const mostOps = 2
		what, otherwise := "Different results", " from two pipelines"
		switch {
		case w.Varies:
			what, otherwise = "Nondeterministic result", ""
		case w.Reference != "":
			what, otherwise = "Wrong result", ""
		case w.knowsWrongSide():
			what = "Wrong result"
		}
		if ops := w.explanation.Touched; len(ops) > 0 && len(ops) <= mostOps {
			what += " for " + listed(ops)
		}
		return what + cmp.Or(w.needs(), otherwise)
	case w.Verdict == interestingness.Crash && crash.Limit != "":
		return "Runaway memory or output" + w.needs()
	case w.Verdict == interestingness.Crash && crash.Hang:
		return "Hang" + w.needs()
	case w.Verdict == interestingness.Crash && crashed != nil && crashed.Reach == finding.Reads:
		return "Crash in the parser or the verifier"
	case w.Verdict == interestingness.Crash:
		return "Crash" + w.needs()
	case w.Verdict == interestingness.UndefinedInput && w.fault() != nil && w.fault().Op != "":
		return "Undefined behaviour at " + codeSpan(w.fault().Op)
	case w.Verdict == interestingness.UndefinedInput:
		return "Undefined behaviour in the program"
	case w.Verdict == interestingness.AllowedDifference:
		return "Different results that are both legal"
	case w.Verdict == interestingness.NotReproduced:
		return "Not reproduced"
	case w.Verdict == interestingness.Inconclusive:
		return "Could not be checked"
	}
	return "Reduced test case"
}

func (w *issueWriter) goodAndBad() (string, string) {
	return toolchain.Toolchain{Release: w.BaselineRelease, Product: w.BaselineProduct}.String(), toolchain.Toolchain{Release: w.Release, Product: w.Product}.String()
}

// toolchainsDecide reports whether the variant's passes are known to do well on the baseline's toolchain.
// Where the sides differ in their passes too, it may be those that matter.
func (w *issueWriter) toolchainsDecide() bool {
	x := w.explanation
	if i := slices.IndexFunc(x.Releases, func(row finding.Release) bool { return row.Release == w.BaselineRelease }); i >= 0 && w.BaselineRelease != w.Release {
		switch x.Releases[i].Outcome {
		case finding.Reproduces:
			return false
		case finding.SameOutput, finding.RightOutput:
			return true
		}
	}
	if len(x.VariantPasses) > 0 {
		return slices.Equal(x.BaselinePasses, x.VariantPasses)
	}
	return slices.Equal(flagsIn(w.Baseline), flagsIn(w.Variant))
}

// flagsIn returns the words of a side's command that are options, as far as the first space in each.
func flagsIn(side *finding.Side) []string {
	if side == nil {
		return nil
	}
	return slices.DeleteFunc(strings.Fields(side.Portable), func(word string) bool {
		return !strings.HasPrefix(word, "-") || strings.HasPrefix(word, "-shared-libs=")
	})
}

func (w *issueWriter) betweenToolchains() string {
	switch good, bad := w.goodAndBad(); {
	case !w.toolchainsDecide() && w.explanation.WrongSide == finding.VariantSide:
		return "Wrong result on " + bad
	case !w.toolchainsDecide():
		return "Different results from two pipelines"
	case good == bad:
		return "Different results from two builds of " + bad
	case w.explanation.WrongSide != finding.VariantSide:
		return "Different results on " + good + " and " + bad
	case w.BaselineRelease != 0 && w.BaselineRelease < w.Release:
		return "Regression from " + good + " to " + bad + ": wrong result"
	default:
		return "Wrong result on " + bad + " but not on " + good
	}
}

func (w *issueWriter) verdict() {
	on := "On a build of MLIR of unknown release"
	if name, _ := w.Toolchains(); name != "" {
		on = "On " + name
	}
	checked, _ := w.Definedness()
	evidence := sentence(strings.Join(strings.Fields(w.Extent()+" "+w.Reliability()+" "+checked), " "))
	switch crashed, crash := w.Crash(); {
	case w.Verdict == interestingness.WrongCode && w.Varies:
		w.addf("%s, the program below is compiled to code that prints something else from one compilation to the next. %s", on, evidence)
	case w.Verdict == interestingness.WrongCode && w.Reference == finding.ExpectedOutput:
		w.addf("%s, the program below does not print what is expected of it. %s", on, evidence)
	case w.Verdict == interestingness.WrongCode && w.Reference == finding.AsWritten:
		w.addf("%s, the program below does not print what the documented meaning of its ops gives. %s", on, evidence)
	case w.Verdict == interestingness.WrongCode && w.BaselineOpt != "":
		good, bad := w.goodAndBad()
		w.addf("The program below prints one thing on %s, the baseline, and another on %s, the variant. %s", good, bad, evidence)
		w.wrongSide()
	case w.Verdict == interestingness.InvalidIR:
		w.addf("%s, the program below verifies, and%s the IR then does not. %s", on, cmp.Or(w.needs(), " with the passes below"), evidence)
	case w.Verdict == interestingness.CompileError:
		w.addf("%s, the program below verifies, but compiling it%s fails with an error. %s", on, w.needs(), evidence)
	case w.Verdict == interestingness.WrongCode:
		w.addf("%s, the program below prints different results%s. %s", on, w.contrast(), evidence)
		w.wrongSide()
		if w.fault() != nil && !w.fault().Harmless {
			w.addf("Once the baseline has lowered it:")
			w.output(portableMessage(w.Result, w.fault().Message))
		}
	case w.Verdict == interestingness.Crash && crashed != nil && crashed.StoppedAfter > 0:
		w.addf("%s, the program below seems to cause a hang%s: it had not ended after %d s. %s", on, w.needs(), crashed.StoppedAfter, evidence)
	case w.Verdict == interestingness.Crash && crash.Limit != "":
		w.addf("%s, a tool that is given the program below%s had to be stopped at %s. %s", on, w.needs(), crash.Limit, evidence)
	case w.Verdict == interestingness.Crash && crash.Hang:
		w.addf("%s, the program below causes a hang%s. %s", on, w.needs(), evidence)
	case w.Verdict == interestingness.Crash:
		w.addf("%s, the program below causes a crash%s. %s", on, w.needs(), evidence)
	case w.Verdict == interestingness.AllowedDifference:
		w.addf("%s, the program below prints different results under two pipelines, and %s. %s", on, w.message(w.Reason), evidence)
	case w.Verdict == interestingness.UndefinedInput && w.fault() != nil && w.fault().AsWritten:
		w.addf("%s, the program below has undefined behaviour, so its output does not show a miscompile:", on)
		w.output(portableMessage(w.Result, w.fault().Message))
	case w.Verdict == interestingness.UndefinedInput && w.fault() != nil:
		w.addf("%s, the program below has undefined behaviour once it is lowered, so its output does not show a miscompile:", on)
		w.output(portableMessage(w.Result, w.fault().Message))
		w.addf("If the op is defined for these values, a pass of that lowering is at fault.")
	case w.Verdict == interestingness.UndefinedInput:
		w.addf("%s, the program below seems to have undefined behaviour, so its output does not show a miscompile:", on)
		w.output(portableMessage(w.Result, w.Reason))
	case w.Verdict == interestingness.NotReproduced:
		w.addf("%s, the program below does not show the bug:", on)
		w.output(portableMessage(w.Result, w.Reason))
	case w.Verdict == interestingness.Inconclusive:
		w.addf("It is not known whether the program below shows a bug:")
		w.output(portableMessage(w.Result, w.Reason))
	default:
		w.addf("A test script accepts the program below.")
	}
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
