// Package porter gets a release to read a program that was written for another, and checks that it still means the same.
// It is no library API, and may change.
package porter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/port"
)

// Porter ports programs to one toolchain.
type Porter struct {
	Pool    *toolchain.Pool
	Timeout time.Duration
	To      toolchain.Toolchain
	// Args are the options with which programs are read.
	Args []string
}

// Ported is a program that the toolchain reads.
type Ported struct {
	Text, Generic string
	Summary
}

// Summary says what porting has done.
type Summary struct {
	// From is the release whose generic form the program has come through, or 0.
	From    int      `json:"from,omitempty"`
	Changes []string `json:"changes,omitempty"`
	// Compared says that both forms were run as written, and did the same.
	Compared bool `json:"compared"`
}

// Error says why a program cannot be ported.
type Error struct {
	// Op, if not empty, is one that has no counterpart.
	Op  string
	Why string
}

func (e *Error) Error() string { return e.Why }

// Port tries the program as it stands, and then the generic form that each of some other toolchains has for it.
// If none of that works, the error is an [*Error].
func (p Porter) Port(ctx context.Context, program string, others []toolchain.Toolchain) (Ported, error) {
	ported, failure := p.fromText(ctx, program)
	tried := []int{p.To.Release}
	for _, t := range others {
		if !IsRefusal(failure) {
			break
		}
		if slices.Contains(tried, t.Release) {
			continue
		}
		tried = append(tried, t.Release)
		generic, err := pipeline.Stage{Tool: t.Opt, Args: p.Args}.Generic(ctx, p.Pool, program, p.Timeout)
		if err != nil {
			return Ported{}, err
		}
		if generic != "" {
			return p.FromGeneric(ctx, generic, t.Release)
		}
	}
	return ported, failure
}

// IsRefusal reports whether an error is an [*Error].
func IsRefusal(err error) bool {
	_, is := errors.AsType[*Error](err)
	return is
}

// FromGeneric ports what a release has printed.
func (p Porter) FromGeneric(ctx context.Context, generic string, release int) (Ported, error) {
	m, err := mlirtext.Parse("", generic)
	if err != nil {
		return Ported{}, &Error{Why: err.Error()}
	}
	m.Normalize()
	ported, err := p.rewrite(ctx, m, release)
	if err != nil {
		return Ported{}, err
	}
	return p.checked(ctx, ported, m.String())
}

func (p Porter) fromText(ctx context.Context, program string) (Ported, error) {
	m, err := port.Read(program)
	if err != nil {
		return Ported{}, &Error{}
	}
	ported, err := p.rewrite(ctx, m, 0)
	if err != nil {
		return Ported{}, err
	}
	original, err := p.genericAsWritten(ctx, m, ported.changed)
	if err != nil {
		return Ported{}, err
	}
	return p.checked(ctx, ported, original)
}

// rewritten is a program that the toolchain has accepted, and that is yet to be checked.
type rewritten struct {
	Ported
	// module is what the toolchain was given, and changed has the ops that had to be rewritten for that.
	module  *mlirtext.Module
	changed []string
}

func (p Porter) reader() pipeline.Stage { return pipeline.Stage{Tool: p.To.Opt, Args: p.Args} }

// rewrite applies the table. A build from before its release's branch has only some of that release's changes,
// so each op that it refuses is tried in the form before.
func (p Porter) rewrite(ctx context.Context, original *mlirtext.Module, from int) (rewritten, error) {
	target := port.Target{Release: p.To.Release}
	var first *Error
	var refused string
	for {
		m := original.Clone()
		changes, err := port.To(m, from, target)
		if lack, ok := errors.AsType[*port.NoCounterpartError](err); ok {
			return rewritten{}, cmp.Or(first, &Error{Op: lack.Op, Why: lack.Error()})
		}
		text := m.String()
		if text == refused {
			return rewritten{}, first
		}
		reader := p.reader()
		reader.Args = append(slices.Clip(reader.Args), "--mlir-print-op-generic")
		conditions := pipeline.Conditions{Label: "mlir-opt, converting", Timeout: p.Timeout, Purpose: toolchain.Trial}
		ending, err := pipeline.Of(reader).Run(ctx, p.Pool, text, conditions)
		if err != nil {
			return rewritten{}, err
		}
		if ending.OK() {
			return accepted(m, ending.Stdout, Summary{From: from}, changes)
		}
		op := refusedOp(text, ending.Stderr)
		first, refused = cmp.Or(first, refusal(op, ending, from != 0 || len(changes) > 0)), text
		target.Behind = append(target.Behind, op)
	}
}

func accepted(m *mlirtext.Module, generic string, summary Summary, changes []port.Change) (r rewritten, err error) {
	r = rewritten{Ported: Ported{Text: m.String(), Summary: summary}, module: m}
	for _, change := range changes {
		r.Changes = append(r.Changes, change.String())
		r.changed = append(r.changed, change.Op)
	}
	r.Generic, err = pipeline.Normalized(generic)
	return r, err
}

var (
	errorAt   = regexp.MustCompile(`(?m)^<stdin>:(\d+):\d+: error: (.*)`)
	unknownOp = regexp.MustCompile(`(?:unregistered operation|custom op) '([\w.]+)' (?:found in dialect|is unknown)`)
)

// ErrorLine returns the line of a program at which a tool has refused it, or 0.
func ErrorLine(stderr string) (line int) {
	if match := errorAt.FindStringSubmatch(stderr); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	return line
}

// refusedOp returns the name of the last op that starts no later than the error, or "".
func refusedOp(program, stderr string) (name string) {
	if match := unknownOp.FindStringSubmatch(stderr); match != nil {
		return match[1]
	}
	m, err := mlirtext.Parse("", program)
	if err != nil {
		return ""
	}
	line := ErrorLine(stderr)
	for op := range m.Ops() {
		switch parent := op.ParentOp(); {
		case op.Pos.Line > line:
		case parent != nil && dialect.IsTerminator(op) && strings.Contains(stderr, "parent op"):
			name = parent.Name // a dialect that allows unknown ops only complains of what is in them
		default:
			name = op.Name
		}
	}
	return name
}

// refusal says why a program is still not read. If there is no sign that it is of another release, the tool's own error says all.
func refusal(op string, ending pipeline.Outcome, isForeign bool) *Error {
	message := errorAt.FindStringSubmatch(ending.Stderr)
	switch {
	case !isForeign || op == "" || message == nil:
		return &Error{}
	case unknownOp.MatchString(ending.Stderr):
		return &Error{Op: op, Why: op + " has no counterpart there"}
	}
	return &Error{Op: op, Why: fmt.Sprintf("%s has no counterpart there (%.200s)", op, message[2])}
}
