package side

import (
	"context"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// AsWritten returns the side that is the program itself. A tool only has to read it, and its output is what examining it finds.
// Reference is a plain lowering, or empty.
func AsWritten(m Machine, reader, reference pipeline.Command) Side {
	reading := pipe{m, reader}
	reading.Purpose = toolchain.Lookup
	return secondRuns{reading, m, reference}
}

// Expecting returns a side whose output is a text of the user's. All else is another side's.
func Expecting(text string, other Side) Side { return expecting{other, &text} }

type expecting struct {
	Side
	text *string
}

func (s expecting) Advance(ctx context.Context, requests []Request) error {
	for _, r := range requests {
		r.Expected = s.text
	}
	return s.Side.Advance(ctx, requests)
}
