package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/setup"
)

// This file has what the terminal, reports and triage all read from a result, so that they cannot disagree.

// Crash returns the side that crashes or hangs, and in what way. It returns nil if neither does.
func (r Result) Crash() (*Side, outcome.Signature) {
	for _, side := range []*Side{r.Variant, r.Baseline} {
		switch {
		case side == nil:
		case side.Crash != nil:
			return side, *side.Crash
		case side.Signature != "":
			return side, signatureFromWords(side.Signature)
		}
	}
	return nil, outcome.Signature{}
}

// NeedsAssertions reports whether the bug shows as a failed assertion, so that a build without those may hide it.
func (r Result) NeedsAssertions() bool {
	_, crash := r.Crash()
	return crash.NeedsAssertions()
}

// signatureFromWords reads the signature of a stored result that has no "crash" key.
func signatureFromWords(text string) outcome.Signature {
	if hang := (outcome.Signature{Hang: true}); text == hang.String() {
		return hang
	}
	parts := strings.Split(strings.TrimPrefix(text, "was killed by "), ", in ")
	signal, message, _ := strings.Cut(parts[0], ": ")
	return outcome.Signature{Signal: signal, Message: message, Frames: parts[1:]}
}

// Toolchains names the variant's toolchain, and the baseline's if that is another. A name is empty if the release is not known.
func (r Result) Toolchains() (variant, baseline string) {
	return toolchain.Names(
		toolchain.Toolchain{Release: r.Release, Product: r.Product},
		toolchain.Toolchain{Release: r.BaselineRelease, Product: r.BaselineProduct})
}

// Failing returns the side whose passes give an error or invalid IR. It is nil for any other verdict.
func (r Result) Failing() *Side {
	switch {
	case r.Verdict != verdict.InvalidIR && r.Verdict != verdict.CompileError:
		return nil
	case r.Variant.Failure == "":
		return r.Baseline
	}
	return r.Variant
}

// OneCommand reports whether the result has only one command worth showing, and returns its side.
func (r Result) OneCommand() (*Side, bool) {
	shown := func(s *Side) string { return cmp.Or(s.Needed, s.Command, s.Portable) }
	if r.Baseline.OtherOutput != nil || r.Variant.Reach == Reads && r.Baseline.Reach != Reads {
		return r.Baseline, true
	}
	return r.Variant, r.Variant.OtherOutput != nil || r.Baseline.Reach == Reads || shown(r.Baseline) == shown(r.Variant)
}

// Column is a side under a heading.
type Column struct {
	Heading string
	// Phrase says the same within a sentence, as in "its results in the baseline".
	Phrase string
	*Side
}

// Columns returns what there is to compare: the two sides, or two compilations by the one that varies, or one side alone.
func (r Result) Columns() []Column {
	bad, good := r.Toolchains()
	switch side, alone := r.OneCommand(); {
	case side.OtherOutput != nil:
		other := &Side{Output: *side.OtherOutput, Portable: side.Portable}
		return []Column{{"one compilation", "in one compilation", side}, {"another", "in another", other}}
	case r.Step != nil:
		return []Column{{"before the pass", "before the pass", r.Baseline}, {"after the pass", "after the pass", r.Variant}}
	case r.Reference == symptom.ExpectedOutput:
		return []Column{{"expected", "as expected", r.Baseline}, {"output", "once compiled", r.Variant}}
	case r.Reference != "":
		return []Column{{"as written", "as written", r.Baseline}, {"output", "once compiled", r.Variant}}
	case good != "" && bad != "":
		return []Column{{good, "on " + good, r.Baseline}, {bad, "on " + bad, r.Variant}}
	case good != "":
		return []Column{{good, "on " + good, r.Baseline}, {"variant", "in the variant", r.Variant}}
	case alone:
		return []Column{{"output", "once compiled", side}}
	}
	return []Column{{"baseline", "in the baseline", r.Baseline}, {"variant", "in the variant", r.Variant}}
}

// HasOutputs reports whether the columns are worth showing.
func (r Result) HasOutputs() bool {
	if r.Step != nil {
		return r.Variant.Fault == nil // at which its output breaks off
	}
	return slices.ContainsFunc(r.Columns(), func(c Column) bool { return c.Runs() })
}

// Agreement says in a sentence why running the program does not show a wrong step. It is empty if that is not known.
func (r Result) Agreement() string {
	switch {
	case r.Step == nil || !r.Step.OutputsAgree:
		return ""
	case r.Variant.Fault != nil:
		return "In this run the outputs agree: lowered and run, the input prints the same with and without the pass."
	}
	return "In this run the outputs agree: lowered and run, the input prints the same with and without the pass, " +
		"so the lowering hides the change or makes it too."
}

// ProgramDies reports whether a crash is that of a miscompiled program, and not of a tool that compiles it.
func (r Result) ProgramDies() bool {
	crashed, crash := r.Crash()
	if r.Verdict != verdict.Crash || crashed == nil || crashed.Sanitizer == "" {
		return false
	}
	if x := r.Explanation; crashed.Fault != nil || x != nil && x.Rewrite != nil && x.Rewrite.Effect != "" {
		return true
	}
	// The runner compiles too, and then it is LLVM that fails. Of a hang there is no telling.
	inLLVM := slices.ContainsFunc(crash.Frames, func(frame string) bool { return strings.HasPrefix(frame, "llvm::") })
	return crash.Message == "" && !crash.Hang && !inLLVM
}

// Pipe returns the portable command with its libraries by their bare names. It reports false unless that is a plain pipe of MLIR tools.
func (s Side) Pipe() (pipeline.Command, bool) {
	text := strings.ReplaceAll(localpath.WithoutLookups(s.Portable), localpath.LibraryDirectory, "")
	command, err := pipeline.ParsePlain(text)
	return command, err == nil && command.Plain()
}

// Runs reports whether the side's output is what its portable command prints.
func (s Side) Runs() bool { return s.Sanitizer != "" && s.Reach != Reads && s.Reach != Compiles }

var conditions = map[symptom.Check]string{
	symptom.Repeated: "when it is run again", symptom.DirtyHeap: "under MALLOC_PERTURB_", symptom.Optimized: "under -O3",
	symptom.OtherStack: "with other junk on its stack",
}

// Definedness says, in whole sentences, which checks for undefined behaviour the program has passed. It
// is empty where that has no bearing on the verdict. Defined is whether they leave no doubt.
func (r Result) Definedness() (text string, defined bool) {
	crashed, _ := r.Crash()
	crashesAsItRuns := r.Verdict == verdict.Crash && crashed != nil && crashed.Sanitizer != ""
	differs := r.Verdict == verdict.WrongCode || r.Verdict == verdict.AllowedDifference
	if r.Baseline == nil || !differs && !crashesAsItRuns {
		return "", false
	}
	var passed []symptom.Check
	if r.Evidence != nil {
		passed = r.Evidence.Passed
	} else if r.Baseline.Sanitizer == setup.Clean {
		passed = []symptom.Check{symptom.Interpreter}
	}
	because := "."
	if r.Evidence != nil && r.Evidence.Unchecked != "" {
		because = ": " + r.Evidence.Unchecked + "."
	}
	const but = " finds no undefined behaviour in it, but it was not checked against all rules of its dialects"
	switch {
	case slices.Contains(passed, symptom.Rules):
		return "Run as written, the program has no undefined behaviour by the rules of its dialects.", true
	case slices.Contains(passed, symptom.Interpreter):
		return "Interpreting the lowered program" + but + because, false
	case slices.Contains(passed, symptom.PlainLowering):
		return "Interpreting a plain lowering of the program" + but + because, false
	case len(passed) == 0:
		return "The program could not be checked for undefined behaviour" + because, false
	}
	var same []string
	for _, check := range passed {
		same = append(same, conditions[check])
	}
	return "The program prints the same " + strings.Join(same,
		" and ") + ", but could not be checked for undefined behaviour" + because, false
}

// MayBeTheSchedule reports whether the fault may be in the program's own transform schedule, and not in the compiler.
func (r Result) MayBeTheSchedule() bool {
	if x := r.Explanation; x != nil && x.Rewrite != nil {
		return x.Rewrite.Scheduled && r.Verdict == verdict.WrongCode
	}
	return r.Verdict == verdict.WrongCode && strings.Contains(r.Program, "transform.named_sequence")
}

// Extent says in a sentence how many numbers differ, and which differ most. It is empty if that needs no saying.
func (r Result) Extent() string {
	d := r.Difference
	if d == nil || !strings.ContainsAny(d.Baseline+d.Variant, ".en") && d.Numbers <= fewNumbers {
		return ""
	}
	where := fmt.Sprint("on line ", d.Line)
	if d.Index != nil {
		where = "at index " + strings.ReplaceAll(fmt.Sprint(d.Index), " ", ", ")
	}
	if d.Differing == 1 {
		return fmt.Sprintf("One of %d numbers differs, %s: %s against %s.", d.Numbers, where, d.Baseline, d.Variant)
	}
	return fmt.Sprintf("%d of %d numbers differ, the worst %s: %s against %s.", d.Differing, d.Numbers, where, d.Baseline, d.Variant)
}

// fewNumbers is how many integers are taken in at a glance.
const fewNumbers = 8

// Reliability says in a sentence how often a flaky bug shows. It is empty if the bug showed in every run.
func (r Result) Reliability() string {
	if e := r.Evidence; e != nil && r.Verdict.Reproduced() && e.Shown < e.Runs {
		return fmt.Sprintf("It is flaky: it showed in %d of %d runs.", e.Shown, e.Runs)
	}
	return ""
}
