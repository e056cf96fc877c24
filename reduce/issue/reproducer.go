package issue

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/internal/source"
)

var (
	reproducerEntry = regexp.MustCompile(`(,\s*)?\bmlir_reproducer\s*:\s*\{[^{}]*\}(\s*,)?`)
	storedPipeline  = regexp.MustCompile(`\bpipeline\s*:\s*("(?:[^"\\]|\\.)*")`)
	noThreading     = regexp.MustCompile(`\bdisable_threading\s*:\s*true`)
	noVerifier      = regexp.MustCompile(`\bverify_each\s*:\s*false`)
	emptyResources  = regexp.MustCompile(`\{-#\s*external_resources\s*:\s*\{\s*\}\s*#-\}\s*`)
)

// hasReproducer reports whether the result of source.BareCode holds the settings that mlir-opt stores in a reproducer.
func hasReproducer(code string) bool {
	return strings.Contains(code, "mlir_reproducer") && reproducerEntry.MatchString(code)
}

// takeReproducer splits a crash reproducer into its program and the command
// that it stands for. Any other program comes back as it is, with an empty line.
func takeReproducer(text string) (program string, line pipeline.Command, err error) {
	code := source.BareCode(text)
	if !hasReproducer(code) {
		return text, line, nil
	}
	match := reproducerEntry.FindStringSubmatchIndex(code)
	entry, separator := text[match[0]:match[1]], ""
	if match[2] >= 0 && match[4] >= 0 {
		separator = ","
	}
	stored := storedPipeline.FindAllStringSubmatch(entry, -1)
	if len(stored) != 1 || hasReproducer(code[match[1]:]) {
		return "", line, errors.New("the reproducer does not have exactly one pipeline")
	}
	stage := pipeline.Stage{Tool: optName}
	if stage.Passes, err = pipeline.ParsePipeline(mlirtext.Unquote(stored[0][1])); err != nil {
		return "", line, fmt.Errorf("the stored pipeline: %w", err)
	}
	for i, pass := range stage.Passes {
		// Some releases wrap the pipeline in a level that it did not have.
		if len(pass.Anchors) > 1 && pass.Anchors[0] == "any" && pass.Anchors[1] == "builtin.module" {
			stage.Passes[i].Anchors = pass.Anchors[1:]
		}
	}
	if noThreading.MatchString(entry) {
		stage.Args = append(stage.Args, "--mlir-disable-threading")
	}
	if noVerifier.MatchString(entry) {
		stage.Args = append(stage.Args, "--verify-each=false")
	}
	if line, _, err = vetLine(pipeline.Command{Stages: []pipeline.Stage{stage}}); err != nil {
		return "", line, fmt.Errorf("in the stored pipeline, %w", err)
	}
	return emptyResources.ReplaceAllString(text[:match[0]]+separator+text[match[1]:], ""), line, nil
}
