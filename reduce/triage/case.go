package triage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/finding"
)

// The files of a finding folder.
const (
	caseFile    = "case.json"
	caseProgram = "input.mlir"
)

const caseVersion = 1

// findingCase is a case.json. Each stage is the arguments of one mlir-opt, quoted as for a shell.
type findingCase struct {
	Release  int      `json:"mlir"`
	Baseline []string `json:"baseline"`
	Variant  []string `json:"variant"`
}

var errNotInstalled = errors.New("is not installed; name its prefix with --mlir")

func (c findingCase) toolchainAmong(toolchains []toolchain.Toolchain) (toolchain.Toolchain, bool) {
	i := slices.IndexFunc(toolchains, func(t toolchain.Toolchain) bool { return t.Release == c.Release })
	if i < 0 {
		return toolchain.Toolchain{}, false
	}
	return toolchains[i], true
}

// commands returns the case's two commands, on a toolchain of its release unless the options name a tool.
func (c findingCase) commands(options finding.Options) (baseline, variant pipeline.Line, err error) {
	if c.Release <= 0 || len(c.Variant) == 0 {
		return baseline, variant, fmt.Errorf(`%s needs "mlir", the release, and "variant", a list of stages`, caseFile)
	}
	baseline, baselineErr := commandOf(c.Baseline)
	variant, variantErr := commandOf(c.Variant)
	if err := errors.Join(baselineErr, variantErr); err != nil || options.Opt != "" {
		return baseline, variant, err
	}
	t, ok := c.toolchainAmong(options.Toolchains)
	if !ok {
		return baseline, variant, fmt.Errorf("MLIR %d %w", c.Release, errNotInstalled)
	}
	return baseline.On(t, true), variant.On(t, true), nil
}

// commandOf ends some stages in the runner. The command is plain, so no shell ever sees it.
func commandOf(stages []string) (command pipeline.Line, err error) {
	if len(stages) == 0 {
		return command, nil
	}
	for _, arguments := range stages {
		stage, err := stageOf(arguments)
		if err != nil {
			return command, fmt.Errorf("%s: cannot use the stage %.80q: %w", caseFile, arguments, err)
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
	if !slices.Contains(strings.Fields(arguments), caseProgram) {
		arguments = caseProgram + " " + arguments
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
