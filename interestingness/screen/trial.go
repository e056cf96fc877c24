package screen

import (
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// Trial is one pass, or several that are tried together.
type Trial struct {
	Passes []pipeline.Pass
	// Dialect, if not empty, keeps the trial from levels that have no op of it.
	Dialect string
	// Lowers says that its output is only run as written. Any other is lowered and run too.
	Lowers bool
	// Guessed says that the toolchain may not take it, in which case it is left out.
	Guessed bool
}

// String returns the trial as [pipeline.ParseFlags] reads it.
func (t Trial) String() string {
	flags := make([]string, len(t.Passes))
	for i, pass := range t.Passes {
		switch {
		case len(pass.Anchors) > 0:
			flags[i] = "-pass-pipeline=" + pipeline.Quote(pass.Anchors[0]+"("+pipelineText(pass)+")")
		case pass.Options != "":
			flags[i] = "-" + pass.Name + "=" + pipeline.Quote(pass.Options)
		default:
			flags[i] = "-" + pass.Name
		}
	}
	return strings.Join(flags, " ")
}

// pipelineText returns passes as the inside of a pipeline. A flag is taken to run on the module.
func pipelineText(passes ...pipeline.Pass) string { return new(pipeline.Fusion).Text(passes) }
