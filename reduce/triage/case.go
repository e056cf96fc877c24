package triage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/task"
)

type findingCase struct{ campaign.Case }

var errNotInstalled = errors.New("is not installed; name its prefix with --mlir")

func (c findingCase) toolchainAmong(toolchains []toolchain.Toolchain) (toolchain.Toolchain, bool) {
	i := slices.IndexFunc(toolchains, func(t toolchain.Toolchain) bool { return t.Release == c.Release })
	if i < 0 {
		return toolchain.Toolchain{}, false
	}
	return toolchains[i], true
}

// request returns the case's flags or commands, on a toolchain of its release unless the options name a tool.
func (c findingCase) request(options task.Options) (request task.Request, err error) {
	if c.Release <= 0 && options.Opt == "" || len(c.Variant) == 0 && len(c.Flags) == 0 {
		return request, fmt.Errorf(`%s needs "mlir", the release, and "variant", a list of stages, or "flags"`, campaign.CaseFile)
	}
	for _, text := range c.Flags {
		passes, err := pipeline.ParseFlags(text)
		if err != nil {
			return request, fmt.Errorf("%s: cannot use the flag %.80q: %w", campaign.CaseFile, text, err)
		}
		request.Flags = append(request.Flags, passes...)
	}
	request.Seed = c.Seed
	var baselineErr, variantErr error
	request.Baseline, baselineErr = commandOf(c.Baseline)
	request.Variant, variantErr = commandOf(c.Variant)
	if err := errors.Join(baselineErr, variantErr); err != nil || options.Opt != "" {
		return request, err
	}
	t, ok := c.toolchainAmong(options.Toolchains)
	if !ok {
		return request, fmt.Errorf("MLIR %d %w", c.Release, errNotInstalled)
	}
	request.Baseline, request.Variant, request.Release = request.Baseline.On(t, true), request.Variant.On(t, true), c.Release
	return request, nil
}

// commandOf ends some stages in the runner. The command is plain, so no shell ever sees it.
func commandOf(stages []string) (command pipeline.Command, err error) {
	if len(stages) == 0 {
		return command, nil
	}
	for _, arguments := range stages {
		stage, err := stageOf(arguments)
		if err != nil {
			return command, fmt.Errorf("%s: cannot use the stage %.80q: %w", campaign.CaseFile, arguments, err)
		}
		command.Stages = append(command.Stages, stage)
	}
	command.Stages = append(command.Stages, pipeline.Stage{
		Tool: "mlir-runner", Runner: true, Args: []string{"-e", "main", "-entry-point-result=void"},
		Libraries: []string{"libmlir_runner_utils.so", "libmlir_c_runner_utils.so"},
	})
	return command, nil
}

func stageOf(arguments string) (pipeline.Stage, error) {
	// With the input given, a word that is no option cannot pass for it. A stage may name the input itself.
	if !slices.Contains(strings.Fields(arguments), campaign.CaseProgram) {
		arguments = campaign.CaseProgram + " " + arguments
	}
	command, err := pipeline.ParsePlain("mlir-opt " + arguments)
	if err != nil {
		return pipeline.Stage{}, err
	}
	if len(command.Stages) != 1 {
		return pipeline.Stage{}, errors.New("it is more than the arguments of one mlir-opt")
	}
	return command.Stages[0], nil
}
