package finding

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
)

// Sanitized is what the sanitizer says about a program.
type Sanitized struct {
	Version int    `json:"version"`
	Status  string `json:"status"`           // "clean", "faulty" or "unknown"
	Reason  string `json:"reason,omitempty"` // why it is unknown, or how a clean program aborts
	Fault   *Fault `json:"fault,omitempty"`
	Release int    `json:"release,omitempty"`
}

// Sanitize lowers a program, by the request's baseline if it has one, and looks for undefined behaviour in it.
func Sanitize(ctx context.Context, request Request, options Options) (Sanitized, error) {
	program := withPlainSpaces(request.Program)
	if err := checkInput(request.Name, program); err != nil {
		return Sanitized{}, err
	}
	toolchains, err := toolchainsFor(ctx, request, options)
	if err != nil {
		return Sanitized{}, err
	}
	answer, failure := Sanitized{Version: ResultVersion, Status: SanitizerUnknown}, errNoToolchain
	for _, t := range toolchains {
		command := request.Baseline.On(t, false)
		if command.Empty() {
			command, err = pipeline.Planner{Pool: options.Pool, Toolchain: t, Timeout: options.Timeout}.Lowering(ctx, program)
		}
		if why, ok := errors.AsType[*pipeline.StuckError](err); ok {
			message := strings.ReplaceAll(err.Error(), "<stdin>", request.Name)
			if !why.Unreadable {
				answer.Reason, answer.Release = cmp.Or(answer.Reason, message), t.Release
			} else if errors.Is(failure, errNoToolchain) {
				failure = errors.New(message)
			}
			continue
		}
		if err != nil {
			return Sanitized{}, err
		}
		result, err := interestingness.Sanitize(ctx, options.Pool, command, program, options.Timeout)
		return Sanitized{ResultVersion, sanitizerStatus(result), result.Reason, faultOf(result.Fault, request.Name, program), t.Release}, err
	}
	if answer.Reason != "" {
		return answer, nil
	}
	return Sanitized{}, failure
}
