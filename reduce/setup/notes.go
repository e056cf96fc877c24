package setup

import (
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
)

// The notes that are always the same.
const (
	FaultNotRuledOut     verdict.Remark = "The time ran out before it was known whether the difference needs that fault."
	StepsNotChecked      verdict.Remark = "The time ran out before the IR after each pass had been checked."
	FaultNotLookedFor    verdict.Remark = "The time ran out before the program had been checked for undefined behaviour."
	FlagHasNoEffect      verdict.Remark = "The flag has no effect on the program, so both commands are the same."
	LoweringSharesPass   verdict.Remark = "The lowering needs that pass too, so the sides agree. The program as written is the baseline."
	BaselineShownAlone   verdict.Remark = "The baseline fails too, so it is shown alone."
	BitsAfterFloats      verdict.Remark = "Each float is followed by its bits, since the runner prints only six digits."
	FloatsAsBits         verdict.Remark = "Floats are printed as their bits."
	ExpectedIsNotMeaning verdict.Remark = "The expected output is not what the program prints when it is run as written."
)

// Tally is the note on several functions, or parts of a file, of which none shows a bug.
type Tally struct {
	Unit      string
	Toolchain toolchain.Toolchain

	Allowed, Compared, Undefined, Unchecked, Unchanged, Unread int
}

func (t *Tally) add(r rank) {
	switch r {
	case allowed:
		t.Allowed++
	case compared:
		t.Compared++
	case undefined:
		t.Undefined++
	case undecided, unchecked, unusable:
		t.Unchecked++
	case unchanged:
		t.Unchanged++
	case unread:
		t.Unread++
	case bug, absent:
	}
}

func (t Tally) total() int {
	return t.Allowed + t.Compared + t.Undefined + t.Unchecked + t.Unchanged + t.Unread
}

func (t Tally) String() string {
	var counts []string
	say := func(count int, words string) {
		if count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", words))
		}
	}
	say(t.Allowed, "with an allowed difference")
	say(t.Compared, "with no difference")
	say(t.Undefined, "with undefined behaviour")
	say(t.Unchecked, "that could not be checked")
	say(t.Unchanged, "that the flag does not change")
	say(t.Unread, "that "+t.Toolchain.String()+" does not accept")
	return fmt.Sprintf("Each %s was tried, and one is shown: %s.", t.Unit, strings.Join(counts, ", "))
}

// OnOtherToolchain is the note on a toolchain that was tried and is not shown.
type OnOtherToolchain struct {
	Toolchain toolchain.Toolchain
	Checked   bool
	Reason    verdict.Reason
}

func (n OnOtherToolchain) String() string {
	if n.Checked {
		return fmt.Sprintf("Not on %s: %s.", n.Toolchain, n.Reason.Gist())
	}
	return fmt.Sprintf("Not checked on %s: %s.", n.Toolchain, n.Reason.Gist())
}

// HangsElsewhere is the note on a crash that is shown in place of a hang.
type HangsElsewhere struct{ On toolchain.Toolchain }

func (n HangsElsewhere) String() string { return fmt.Sprintf("On %s it hangs instead.", n.On) }

// ReleasesDiffer is the note on a bug that both sides share on one toolchain.
type ReleasesDiffer struct{ Bad, Good toolchain.Toolchain }

func (n ReleasesDiffer) String() string {
	return fmt.Sprintf("On %s the sides agree, but %s prints something else, so that is the baseline.", n.Bad, n.Good)
}

// Swapped is the note on two toolchains that have changed places.
type Swapped struct{ Bad toolchain.Toolchain }

func (n Swapped) String() string {
	return fmt.Sprintf("It is %s that prints what the program as written does not, so that is the variant.", n.Bad)
}

// Part is the note on a bug in one part of a lit test.
type Part struct {
	File string
	Line int
}

func (n Part) String() string {
	return fmt.Sprintf("This is the part of %s that starts at line %d.", n.File, n.Line)
}

// Cleared is the note on a function that would print unwritten memory.
type Cleared struct{ Function string }

func (n Cleared) String() string {
	return fmt.Sprintf("@%s leaves some of what would be printed unwritten, so its new tensors and buffers are filled with zeros.",
		n.Function)
}

// StandIns is the note on a @main that calls functions which no library has.
type StandIns struct{ Functions []string }

func (n StandIns) String() string {
	return fmt.Sprintf("Nothing defines @%s, so each external function has a stand-in, which prints its arguments and returns ones.",
		strings.Join(n.Functions, " or @"))
}

// OneSetOfInputs is the note on generated inputs that stand on a command line.
type OneSetOfInputs struct {
	Function string
	Seed     uint64
}

func (n OneSetOfInputs) String() string {
	return fmt.Sprintf("@%s was run on one set of inputs, from --seed=%d.", n.Function, n.Seed)
}

// Placements is the note on a flag that shows nothing at any of several places.
type Placements struct{ Count int }

func (n Placements) String() string {
	return fmt.Sprintf("The flag was tried at %d places; the commands show one of them.", n.Count)
}

// FaultTakenOut is the note on a bug beside undefined behaviour.
type FaultTakenOut struct{ Fault Fault }

func (n FaultTakenOut) String() string {
	return fmt.Sprintf("The input also has undefined behaviour, which this bug does not need and which was taken out: %s.", n.Fault.Message)
}

// OtherBackEndDiffers is the note on a command that is right where another is not.
type OtherBackEndDiffers struct{ Flags []string }

func (n OtherBackEndDiffers) String() string {
	return fmt.Sprintf("With %s it prints something else. To reduce that, give that command.", strings.Join(n.Flags, " "))
}

// OtherBackEndFails is the note on a command that has nothing to be compared with.
type OtherBackEndFails struct{ Reason verdict.Reason }

func (n OtherBackEndFails) String() string {
	return fmt.Sprintf("It could not be compared with the other back end: %s.", n.Reason.Gist())
}
