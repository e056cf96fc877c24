package finding

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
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
	// Introduced is undefined behaviour that the lowering brings into a clean program.
	Introduced *Fault `json:"introduced,omitempty"`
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
	answer, failure := Sanitized{}, errNoToolchain
	for _, t := range toolchains {
		command := request.Baseline.On(t, false)
		if command.Empty() {
			command, err = pipeline.Planner{Pool: options.Pool, Toolchain: t, Timeout: options.Timeout}.Lowering(ctx, program)
		}
		why, stuck := errors.AsType[*pipeline.StuckError](err)
		switch {
		case stuck && why.Unreadable && errors.Is(failure, errNoToolchain):
			failure = errors.New(strings.ReplaceAll(err.Error(), "<stdin>", request.Name))
			fallthrough
		case stuck && why.Unreadable:
			continue
		case err != nil && !stuck:
			return Sanitized{}, err
		}
		config := interestingness.Config{Pool: options.Pool, Lines: pipeline.Pair{Baseline: command}, Timeout: options.Timeout, Opt: t.Opt, Release: t.Release}
		evidence, err := interestingness.Inspect(ctx, config, program)
		if stuck {
			evidence.Baseline.Sanitized.Reason = strings.ReplaceAll(why.Error(), "<stdin>", request.Name)
		}
		found := sanitizedBy(evidence, request.Name, program)
		if found.Release = t.Release; err != nil || !stuck || found.Status != SanitizerUnknown {
			return found, err
		}
		answer = cmp.Or(answer, found) // another toolchain may lower it
	}
	if answer.Status != "" {
		return answer, nil
	}
	return Sanitized{}, failure
}

func sanitizedBy(e interestingness.Evidence, file, program string) Sanitized {
	lowered := e.Baseline.Sanitized
	fault := faultOf(lowered.Fault, file, program)
	switch {
	case slices.Contains(e.Passed, interestingness.Rules):
		return Sanitized{Version: ResultVersion, Status: SanitizerClean, Introduced: fault}
	case fault != nil:
		return Sanitized{Version: ResultVersion, Status: SanitizerFaulty, Fault: fault, Unchecked: e.Unchecked}
	case lowered.Status == sanitize.Aborted:
		e.Unchecked = ""
	}
	return Sanitized{Version: ResultVersion, Status: sanitizerStatus(lowered), Reason: lowered.Reason, Unchecked: e.Unchecked}
}
