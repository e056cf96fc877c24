package triage

import (
	"errors"
	"fmt"
	"slices"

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

// lines returns the case's two lines, on a toolchain of its release unless the options name a tool.
func (c findingCase) lines(options finding.Options) (baseline, variant pipeline.Line, err error) {
	if c.Release <= 0 || len(c.Variant) == 0 {
		return baseline, variant, fmt.Errorf(`%s needs "mlir", the release, and "variant", a list of stages`, caseFile)
	}
	baseline, baselineErr := lineOf(c.Baseline)
	variant, variantErr := lineOf(c.Variant)
	if err := errors.Join(baselineErr, variantErr); err != nil || options.Opt != "" {
		return baseline, variant, err
	}
	t, ok := c.toolchainAmong(options.Toolchains)
	if !ok {
		return baseline, variant, fmt.Errorf("MLIR %d %w", c.Release, errNotInstalled)
	}
	return baseline.On(t, true), variant.On(t, true), nil
}

// lineOf ends some stages in the runner. The line is plain, so no shell ever sees it.
func lineOf(stages []string) (line pipeline.Line, err error) {
	if len(stages) == 0 {
		return line, nil
	}
	for _, arguments := range stages {
		stage, err := pipeline.ParsePlain("mlir-opt " + arguments)
		if err == nil && len(stage.Stages) != 1 {
			err = errors.New("it is more than the arguments of one mlir-opt")
		}
		if err != nil {
			return line, fmt.Errorf("%s: cannot use the stage %.80q: %w", caseFile, arguments, err)
		}
		line.Stages = append(line.Stages, stage.Stages[0])
	}
	line.Stages = append(line.Stages, pipeline.Stage{
		Tool: "mlir-runner", Runner: true, Args: []string{"-e", "main", "-entry-point-result=void"},
		Libraries: []string{"libmlir_runner_utils.so", "libmlir_c_runner_utils.so"},
	})
	return line, nil
}
