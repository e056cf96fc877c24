// Package side runs programs. A side turns them into outcomes and knows nothing of bugs.
// It is no library API, and may change.
//
// Each kind of command is one file, and [Exact] chooses among them. The
// shortcuts, [Batched] and [Compiling], are sides too.
package side

import (
	"context"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Side is one way to compile and run programs.
type Side interface {
	// Advance takes the cheapest step that some request needs, and records it in the
	// outcomes. The caller judges them and asks again, so that work which has become needless is never done.
	Advance(ctx context.Context, requests []Request) error
}

// Request asks for what an outcome lacks.
type Request struct {
	*outcome.Outcome
	Need outcome.Need
}

// Machine is what every side runs on.
type Machine struct {
	Pool    *toolchain.Pool
	Timeout time.Duration     // for one run of a tool
	Purpose toolchain.Purpose // of the runs of a plain command and of its lowering
	// Reader prints programs in generic form, if it has a tool, and Rules says how they are run as written.
	Reader pipeline.Stage
	Rules  eval.Options
	// Close, if not nil, gives a function the inputs that the commands have on their command line, so that it can be run as written.
	Close func(*mlirtext.Module) (*mlirtext.Module, *outcome.Listing, error)
	// Import, if not nil, runs a program in another dialect, and reports whether that has gone well.
	Import func(ctx context.Context, program string) (eval.Result, bool, error)
	// CrashingPass, if not nil, names the pass in which a shell command crashes on a program, or returns "".
	CrashingPass func(ctx context.Context, command pipeline.Command, program string) (string, error)
	// MaxSteps, if not zero, limits the interpreter more than it is by default.
	MaxSteps int64
}

// Exact returns the side that runs a command as it is. Reference is a plain lowering, or empty.
func Exact(m Machine, command, reference pipeline.Command) Side {
	var inner Side = shell{m, command}
	switch {
	case command.Plain():
		inner = pipe{Machine: m, command: command}
	case command.CompilesThenRuns():
		inner = compiled{m, command}
	}
	return secondRuns{inner, m, reference}
}

// Complete advances some outcomes until they lack no part of a need.
func Complete(ctx context.Context, s Side, need outcome.Need, outcomes ...*outcome.Outcome) error {
	for {
		var requests []Request
		for _, o := range outcomes {
			if lacking := o.Lacks(need); lacking != 0 {
				requests = append(requests, Request{o, lacking})
			}
		}
		if len(requests) == 0 {
			return nil
		}
		if err := s.Advance(ctx, requests); err != nil {
			return err
		}
	}
}

// needing returns the requests for any part of a need.
func needing(requests []Request, need outcome.Need) []Request {
	return slices.DeleteFunc(slices.Clone(requests), func(r Request) bool { return r.Need&need == 0 })
}

// secondRuns meets the needs that any side meets in the same way, once it has met its own.
type secondRuns struct {
	Side
	machine   Machine
	reference pipeline.Command
}

func (s secondRuns) Advance(ctx context.Context, requests []Request) error {
	if own := needing(requests, ^(outcome.Examine | outcome.Sample | outcome.Reference | outcome.Recompile)); len(own) > 0 {
		return s.Side.Advance(ctx, own)
	}
	unexamined := slices.DeleteFunc(needing(requests, outcome.Examine|outcome.Reference), func(r Request) bool {
		return r.Lacks(outcome.Examine) == 0
	})
	if err := examineAll(ctx, s.machine, unexamined); err != nil {
		return err
	}
	sampling := s.machine
	sampling.Rules.Samples = true
	undecided := slices.DeleteFunc(needing(requests, outcome.Sample), func(r Request) bool { return !r.Written.MayBeSampled() })
	if err := examineAll(ctx, sampling, undecided); err != nil {
		return err
	}
	var again []*outcome.Outcome
	for _, r := range requests {
		if r.Need&outcome.Reference != 0 && !s.reference.Empty() && r.Written.Status == eval.Unknown && !r.Interpreted.OutOfSteps {
			var err error
			if r.Reference, err = Sanitize(ctx, s.machine, s.reference, r.Program); err != nil {
				return err
			}
		}
		if r.Need&outcome.Recompile != 0 {
			r.Recompiled = new(outcome.Of(r.Program))
			again = append(again, r.Recompiled)
		}
		r.Done |= r.Need
	}
	return Complete(ctx, s.Side, outcome.Execute|outcome.Interpret, again...)
}
