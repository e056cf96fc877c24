package stored

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/campaign"
)

// ReadCase reads a directory with a case.json.
func ReadCase(dir string) (f Finding, err error) {
	if f.Case, err = campaign.ReadCase(dir); err != nil {
		return f, err
	}
	f.Request.Name = filepath.Join(dir, campaign.CaseProgram)
	f.Files = []string{f.Request.Name, filepath.Join(dir, campaign.CaseFile)}
	if f.Request.Program, err = campaign.ReadText(f.Request.Name); err != nil {
		return f, err
	}
	if len(f.Variant) == 0 && len(f.Flags) == 0 {
		return f, errIncomplete
	}
	for _, text := range f.Flags {
		passes, err := pipeline.ParseFlags(text)
		if err != nil {
			return f, fmt.Errorf("%s: cannot use the flag %.80q: %w", campaign.CaseFile, text, err)
		}
		f.Request.Flags = append(f.Request.Flags, passes...)
	}
	f.Request.Seed, f.Request.QuotesAssertion = f.Seed, f.Assertion != nil && *f.Assertion
	var baselineErr, variantErr error
	f.Request.Baseline, baselineErr = commandOf(f.Baseline)
	f.Request.Variant, variantErr = commandOf(f.Variant)
	return f, errors.Join(baselineErr, variantErr)
}

var errIncomplete = fmt.Errorf(`%s needs "mlir", the release, and "variant", a list of stages, or "flags"`, campaign.CaseFile)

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
