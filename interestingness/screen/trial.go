package screen

import (
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// Trial is one pass, or several that are tried together.
type Trial []pipeline.Pass

// String returns the trial as [pipeline.ParseFlags] reads it.
func (t Trial) String() string {
	flags := make([]string, len(t))
	for i, pass := range t {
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
