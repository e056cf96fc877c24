package setup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/porter"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/port"
	"mlir-reduce-diff/reduce/task"
)

// This file ports a program that its toolchain rejects.

// Port returns the setup with its program in the syntax of its toolchain. If there is no such program, the error is a [*porter.Error].
func (s Setup) Port(ctx context.Context, options task.Options) (Setup, error) {
	// One that the user has not named may still read the program.
	ported, err := s.porter(options).Port(ctx, s.Program.Text, compilers.WithInstalled(ctx, options.Pool, options.Toolchains))
	if err != nil {
		return s, err
	}
	return s.with(ported), nil
}

func (s Setup) porter(options task.Options) porter.Porter {
	return porter.Porter{Pool: options.Pool, Timeout: options.Timeout, To: s.Toolchain, Args: s.Reader().Args}
}

func (s Setup) with(ported porter.Ported) Setup {
	s.Program = s.Program.With(ported.Text)
	s.Program.Ported = &ported.Summary
	return s.Noting(Ported{s.Toolchain, ported.Summary})
}

// AmbiguousNumbers is the note on a program whose meaning depends on the release that reads it.
const AmbiguousNumbers verdict.Remark = "The program has kinds of atomic update or reduction in generic form, and MLIR 22 has " +
	"renumbered those. If it comes from another release than this, have that one print it in custom form."

// unlessMisread yields the program as it is, or ported if its toolchain would take it to mean something else.
func (l *level) unlessMisread(ctx context.Context) setups {
	from := l.Request.WrittenFor
	if from == 0 && port.HasAmbiguousNumbers(l.Program.Text) {
		return only(l.Noting(AmbiguousNumbers))
	}
	if from == l.Toolchain.Release || !port.Misreads(l.Toolchain.Release, l.Program.Text, from) {
		return only(l.Setup)
	}
	ported, err := l.porter(l.Options).FromGeneric(ctx, l.Program.Text, from)
	if porter.IsRefusal(err) {
		return only(l.concluded(verdict.Inconclusive, verdict.Because("it cannot be ported, since %s", err)))
	}
	return onlyUnless(err, l.with(ported))
}

// ported yields the program as its toolchain spells it. Any toolchain that reads it as it stands has had the first try.
func (l *level) ported(ctx context.Context, rejected Attempt) setups {
	if !rejected.Rejected || l.Toolchain.Release < oldestRelease {
		return none
	}
	if l.brief {
		rejected.Partial = true
		return only(rejected.asSetup())
	}
	s, err := l.Port(ctx, l.Options)
	if why, ok := errors.AsType[*porter.Error](err); ok {
		if why.Why != "" {
			rejected.Reason = rejected.Reason.After(fmt.Sprintf("it cannot be ported, since %s; as it stands, ", why))
		}
		return only(rejected.asSetup())
	}
	return onlyUnless(err, s.at(l.stage+1))
}

// untried gives its verdict to a program that no toolchain has read. Until all have had their turn, it only ranks last.
func untried(rejected Attempt) Attempt {
	rejected.Verdict = verdict.Inconclusive
	rejected.Reason.Advice = "The program was not tried. If it is valid, name a toolchain that reads it with --mlir."
	return rejected
}

// Ported is the note on a program that was written for another release.
type Ported struct {
	To toolchain.Toolchain
	porter.Summary
}

func (n Ported) String() string {
	text := fmt.Sprintf("The program was ported to %s", n.To)
	if n.From != 0 {
		text += fmt.Sprintf(" through the generic form of MLIR %d", n.From)
	}
	if len(n.Changes) > 0 {
		text += ", with " + strings.Join(n.Changes, "; ")
	}
	if n.Compared {
		return text + ". Run as written, both forms do the same."
	}
	return text + ". The two forms could not be compared by running them."
}
