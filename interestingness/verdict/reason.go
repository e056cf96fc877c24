package verdict

import (
	"fmt"

	"mlir-reduce-diff/interestingness/pipeline"
)

// Reason is the fault, the crash, or why there is no bug. The zero value says that the outputs simply differ.
type Reason struct {
	// Summary is one line. If there is a Failure, it leads up to that, as in "in the variant, ".
	Summary string
	Failure *pipeline.Failure
	// Advice is a sentence on what would help, or is empty.
	Advice string
}

// Because returns a reason that is only a summary.
func Because(format string, args ...any) Reason { return Reason{Summary: fmt.Sprintf(format, args...)} }

// Failing returns the reason that is a tool's failure, after some words that lead up to it.
func Failing(lead string, ending pipeline.Outcome) Reason {
	return Reason{Summary: lead, Failure: new(ending.Failure())}
}

// Advising returns the reason with other advice.
func (r Reason) Advising(advice string) Reason {
	r.Advice = advice
	return r
}

// After returns the reason with some words in front.
func (r Reason) After(lead string) Reason {
	r.Summary = lead + r.Summary
	return r
}

// In returns the reason with a name for the program in what the first tool has said of it.
func (r Reason) In(file string) Reason {
	if r.Failure != nil {
		r.Failure = new(r.Failure.In(file))
	}
	return r
}

// Gist returns the reason in one line.
func (r Reason) Gist() string {
	if r.Failure == nil {
		return r.Summary
	}
	return r.Summary + r.Failure.Gist()
}

func (r Reason) String() string {
	text := r.Summary
	if r.Failure != nil {
		text += r.Failure.String()
	}
	if r.Advice != "" {
		text += "\n  " + r.Advice
	}
	return text
}
