package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// Sanitized is what the sanitizer says about a program.
type Sanitized struct {
	Version int    `json:"version"`
	Status  string `json:"status"`           // "clean", "faulty" or "unknown"
	Reason  string `json:"reason,omitempty"` // why it is unknown, or how a clean program aborts
	Fault   *Fault `json:"fault,omitempty"`
	Release int    `json:"release,omitempty"`
	// Unchecked says why a clean program was not checked against all rules of its dialects.
	Unchecked string `json:"unchecked,omitempty"`
	// Introduced is undefined behaviour that the lowering brings into a program that does not have it.
	Introduced *Fault `json:"introduced,omitempty"`
	// Functions counts those that were run for want of a @main. The rest is about the one that did worst, and Harness says how it was run.
	Functions int      `json:"functions,omitempty"`
	Harness   *Harness `json:"harness,omitempty"`
}

// Sanitize looks for undefined behaviour in a program as it is written, and once it is lowered: by the request's baseline if it has one.
func Sanitize(ctx context.Context, request Request, options Options) (Sanitized, error) {
	input := abbreviate(request.Program)
	defer input.release()
	program := withPlainSpaces(input.short)
	if err := checkInput(request.Name, program); err != nil {
		return Sanitized{}, err
	}
	toolchains, err := toolchainsFor(ctx, request, options)
	if err != nil {
		return Sanitized{}, err
	}
	request.Program = program
	answer, failure := Sanitized{}, errNoToolchain
	for _, t := range toolchains {
		found, err := sanitizeParts(ctx, newState(request, options).on(t))
		why, stuck := errors.AsType[*pipeline.StuckError](err)
		switch {
		case stuck && why.Unreadable && errors.Is(failure, errNoToolchain):
			failure = errors.New(strings.ReplaceAll(err.Error(), "<stdin>", request.Name))
		case stuck && why.Unreadable:
		case stuck:
			answer = cmp.Or(answer, found) // another toolchain may lower it
		default:
			return found, err
		}
	}
	if answer.Status != "" {
		return answer, nil
	}
	return Sanitized{}, failure
}

// sanitizeParts checks the program, or each part of a lit test that the toolchain reads.
func sanitizeParts(ctx context.Context, s state) (Sanitized, error) {
	parts := partsOf(s.request)
	if parts == nil || parts[0] == s.request.Program {
		return sanitizeOn(ctx, s)
	}
	found, err := worstOf(parts, func(part string) (Sanitized, error) {
		s.request.Program = part
		found, err := sanitizeOn(ctx, s)
		if errors.Is(err, errNoFunction) {
			return Sanitized{}, nil
		}
		return found, err
	})
	if found.Status == "" && err == nil {
		return sanitizeOn(ctx, s) // which says what is wrong
	}
	return found, err
}

// sanitizeOn checks the program, or else each of its functions. An error may be a [*pipeline.StuckError] beside an answer.
func sanitizeOn(ctx context.Context, s state) (Sanitized, error) {
	// With their locations the ops keep the lines of the input, whatever is put around them.
	entries, err := entriesOf(ctx, s, s.reader().Located)
	if err != nil {
		return Sanitized{}, err
	}
	if len(entries) == 0 {
		return sanitizeProgram(ctx, s, s.request.Program)
	}
	return worstOf(entries, func(entry harness.Entry) (Sanitized, error) {
		found, err := sanitizeEntry(ctx, s, entry)
		found.Functions = 1
		return found, err
	})
}

// rank orders answers from none at all to a fault. A clean one ranks by what it has to add.
func (r Sanitized) rank() int {
	worstFirst := []bool{
		r.Status == SanitizerFaulty,
		r.Status == SanitizerUnknown,
		r.Introduced != nil,
		r.Harness != nil && r.Harness.Dropped > 0,
		r.Unchecked != "",
		r.Reason != "",
		r.Status == SanitizerClean,
		true,
	}
	return -slices.Index(worstFirst, true)
}

// worstOf checks some items until one is faulty, and returns the answer for the one that does worst.
func worstOf[T any](items []T, check func(T) (Sanitized, error)) (worst Sanitized, worstErr error) {
	functions := 0
	for _, item := range items {
		found, err := check(item)
		if _, stuck := errors.AsType[*pipeline.StuckError](err); err != nil && !stuck {
			return Sanitized{}, err
		}
		if functions += found.Functions; found.rank() > worst.rank() {
			worst, worstErr = found, err
		}
		if worst.Functions = functions; worst.Fault != nil {
			break
		}
	}
	return worst, worstErr
}

func sanitizeEntry(ctx context.Context, s state, entry harness.Entry) (Sanitized, error) {
	h, err := harness.New(ctx, entry, s.harnessOptions())
	if why, unfit := errors.AsType[*harness.UnfitError](err); unfit && len(s.request.Inputs) == 0 {
		reason := fmt.Sprintf("@%s cannot be run: %s", entry.Name(), why)
		return Sanitized{Version: ResultVersion, Status: SanitizerUnknown, Reason: reason, Release: s.toolchain.Release}, nil
	} else if err != nil {
		return Sanitized{}, fmt.Errorf("@%s cannot be run: %w", entry.Name(), err)
	}
	program, err := s.reader().Print(ctx, s.options.Pool, h.Program(harness.Form{Plain: h.Sets() == 1, Digits: true}), s.options.Timeout, "--mlir-print-debuginfo")
	if err != nil {
		return Sanitized{}, err
	}
	found, err := sanitizeProgram(ctx, s, program)
	found.Harness = harnessed{s, h, entry.Name()}.summary()
	return found, err
}

func sanitizeProgram(ctx context.Context, s state, program string) (_ Sanitized, stuckErr error) {
	t, options, command := s.toolchain, s.options, s.request.Baseline.On(s.toolchain, false)
	if command.Empty() {
		command, stuckErr = pipeline.Planner{Pool: options.Pool, Toolchain: t, Timeout: options.Timeout}.Lowering(ctx, program)
	}
	why, stuck := errors.AsType[*pipeline.StuckError](stuckErr)
	if stuckErr != nil && (!stuck || why.Unreadable) {
		return Sanitized{}, stuckErr
	}
	config := interestingness.Config{Pool: options.Pool, Lines: pipeline.Pair{Baseline: command}, Timeout: options.Timeout, Opt: t.Opt, Release: t.Release}
	evidence, err := interestingness.Inspect(ctx, config, program)
	if stuck {
		evidence.Baseline.Sanitized.Reason = strings.ReplaceAll(why.Error(), "<stdin>", s.request.Name)
	}
	found := sanitizedBy(evidence, s.request.Name)
	if found.Release = t.Release; err != nil || found.Status != SanitizerUnknown {
		return found, err
	}
	return found, stuckErr
}

func sanitizedBy(e interestingness.Evidence, file string) Sanitized {
	lowered := e.Baseline.Sanitized
	fault := faultOf(lowered.Fault, file)
	switch {
	case slices.Contains(e.Passed, interestingness.Rules):
		return Sanitized{Version: ResultVersion, Status: SanitizerClean, Introduced: fault}
	case e.FaultOf == interestingness.ProgramsFault:
		return Sanitized{Version: ResultVersion, Status: SanitizerFaulty, Fault: fault, Unchecked: e.Unchecked}
	case e.FaultOf == interestingness.LoweringsFault:
		return Sanitized{Version: ResultVersion, Status: SanitizerUnknown, Reason: e.Unchecked, Introduced: fault}
	case fault != nil:
		reason := "once it is lowered it has undefined behaviour, which the lowering may have introduced: " + fault.Message
		return Sanitized{Version: ResultVersion, Status: SanitizerUnknown, Reason: reason, Unchecked: e.Unchecked}
	case e.UncheckedPromise != "":
		return Sanitized{Version: ResultVersion, Status: SanitizerUnknown, Reason: e.UncheckedPromise}
	case lowered.Status == sanitize.Aborted:
		e.Unchecked = ""
	}
	return Sanitized{Version: ResultVersion, Status: sanitizerStatus(lowered), Reason: lowered.Reason, Unchecked: e.Unchecked}
}
