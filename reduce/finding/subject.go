package finding

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/passes"
)

// subject is what shows the bug: two commands, or a script.
type subject interface {
	// start returns the test for candidates, and the text to reduce.
	start(ctx context.Context) (interestingness.Test, string, error)
	// opt returns the tool that converts between the forms of the program. It has no path if there is none.
	opt() pipeline.Stage
	// patience is how long some passes may take on a candidate before they are taken to hang, or 0 if that is not known.
	patience() time.Duration
	// passConfig adds what the reduction passes can learn through the subject.
	passConfig(passes.Config) passes.Config
	// establish puts a result to the final test. Known is the same program as the search had it.
	// It returns the subject with what it saw, as does recall for a program that the search has had confirmed.
	establish(ctx context.Context, program, known string) (subject, bool, error)
	recall(program string) subject
	// distrust says that a program which the search has accepted failed the final test.
	distrust()
	// describe returns a result with what the subject last saw of a program in a file.
	describe(r Result, file string) Result
}
