package report

import (
	"cmp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/setup"
)

// suspects names the suspect passes, or is empty. One that both sides have is told by its options.
func (w *issueWriter) suspects() string {
	var names []string
	for _, flag := range w.explanation.Suspects {
		name, _, _ := strings.Cut(flag, "=")
		inBaseline := spellings(name, w.explanation.BaselinePasses, w.Baseline)
		inVariant := spellings(name, w.explanation.VariantPasses, w.Variant)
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
	return w.explanation.WrongSide == explain.BaselineSide || w.explanation.WrongSide == explain.VariantSide
}

func (w *issueWriter) fault() *setup.Fault {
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
	if w.Failing() != nil || w.Reference != "" || w.BaselineOpt != "" || w.Step != nil {
		return " with " + w.suspects()
	}
	inVariant := len(x.VariantPasses) > len(x.BaselinePasses) || !slices.Contains(x.BaselinePasses, x.Suspects[0])
	switch {
	case !w.knowsWrongSide():
		return " with and without " + w.suspects()
	case w.Varies || inVariant == (x.WrongSide == explain.VariantSide):
		return " with " + w.suspects()
	}
	return " without " + w.suspects()
}

// title names the failure, and the rewrite at fault where that says more than the suspects do.
func (w *issueWriter) title() string {
	r := w.explanation.Rewrite
	if r == nil || r.Lowered {
		return w.failure()
	}
	if r.Kind == explain.PassRewrite && !r.Scheduled && w.explanation.Suspected(r.Pass) {
		return w.failure()
	}
	switch {
	case w.Step != nil && w.Variant.Fault != nil:
		return "Undefined behaviour introduced by " + r.Name(codeSpan)
	case w.Verdict == verdict.WrongCode && w.BaselineOpt != "":
		return w.betweenToolchains() + ", from " + r.Name(codeSpan)
	case w.Verdict == verdict.WrongCode && (r.Scheduled || !w.knowsWrongSide()):
		return "The result changes with " + r.Name(codeSpan)
	case w.Verdict == verdict.WrongCode:
		return "Wrong result from " + r.Name(codeSpan)
	case w.Verdict == verdict.InvalidIR:
		return "Invalid IR from " + r.Name(codeSpan)
	case r.Crashes():
		return "Crash in " + r.Name(codeSpan)
	}
	return w.failure() + ", from " + r.Name(codeSpan)
}

// failure names the verdict by its row in the table, or more exactly where the result says more.
func (w *issueWriter) failure() string {
	title := w.Verdict.Meaning().Title
	switch crashed, crash := w.Crash(); {
	case w.Verdict == verdict.WrongCode:
		return w.wrongResult()
	case w.Verdict == verdict.UndefinedInput && w.fault() != nil && w.fault().Op != "":
		return "Undefined behaviour at " + codeSpan(w.fault().Op)
	case !w.Verdict.IsBug():
		return title
	case w.ProgramDies() && crash.Hang:
		title = "Miscompiled program does not end"
	case w.ProgramDies():
		title = "Miscompiled program crashes"
	case crash.Limit != "":
		title = "Runaway memory or output"
	case crash.Hang:
		title = "Hang"
	case crashed != nil && crashed.Reach == finding.Reads:
		return "Crash in the parser or the verifier"
	}
	return title + w.needs()
}

func (w *issueWriter) wrongResult() string {
	if w.BaselineOpt != "" {
		return w.betweenToolchains() + w.needs()
	}
	what, otherwise := "Different results", " from two pipelines"
	switch {
	case w.Step != nil && w.Variant.Fault != nil:
		what, otherwise = "New undefined behaviour", ""
	case w.Varies:
		what, otherwise = "Nondeterministic result", ""
	case w.Reference != "":
		what, otherwise = w.Verdict.Meaning().Title, ""
	case w.knowsWrongSide():
		what = w.Verdict.Meaning().Title
	}
	if r := w.explanation.Rewrite; r != nil && r.Op != "" && !r.Lowered {
		what += " for " + codeSpan(r.Op)
	}
	return what + cmp.Or(w.needs(), otherwise)
}

func (w *issueWriter) goodAndBad() (string, string) {
	return toolchain.Toolchain{Release: w.BaselineRelease, Product: w.BaselineProduct}.String(),
		toolchain.Toolchain{Release: w.Release, Product: w.Product}.String()
}

// toolchainsDecide reports whether the variant's passes are known to do well on the baseline's toolchain.
// Where the sides differ in their passes too, it may be those that matter.
func (w *issueWriter) toolchainsDecide() bool {
	x := w.explanation
	i := slices.IndexFunc(x.Releases, func(row explain.Release) bool { return row.Release == w.BaselineRelease })
	if i >= 0 && w.BaselineRelease != w.Release {
		switch x.Releases[i].Outcome {
		case explain.Reproduces, explain.WrongOnBothSides:
			return false
		case explain.SameOutput, explain.RightOutput:
			return true
		case explain.OtherSideWrong, explain.NoCrash, explain.NoError, explain.DoesNotParse, explain.LacksPass, explain.Fails:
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
	return slices.DeleteFunc(strings.Fields(localpath.WithoutLookups(side.Portable)), func(word string) bool {
		return !strings.HasPrefix(word, "-") || strings.HasPrefix(word, "-shared-libs=")
	})
}

func (w *issueWriter) betweenToolchains() string {
	switch good, bad := w.goodAndBad(); {
	case !w.toolchainsDecide() && w.explanation.WrongSide == explain.VariantSide:
		return "Wrong result on " + bad
	case !w.toolchainsDecide():
		return "Different results from two pipelines"
	case good == bad:
		return "Different results from two builds of " + bad
	case w.explanation.WrongSide != explain.VariantSide:
		return "Different results on " + good + " and " + bad
	case w.BaselineRelease != 0 && w.BaselineRelease < w.Release:
		return "Regression from " + good + " to " + bad + ": wrong result"
	default:
		return "Wrong result on " + bad + " but not on " + good
	}
}

// project returns the tag that a title starts with.
func (w *issueWriter) project() string {
	name, _, _ := strings.Cut(cmp.Or(w.Product, "mlir"), " ")
	return strings.ToLower(name)
}
