package finding

import (
	"context"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
)

// longestMalformed is the size up to which a text that is not MLIR is tried on the tools, in case it crashes their parser.
const longestMalformed = 64 << 10

// searchLines reduces a text that only crashes the parser, and that ours cannot take apart, by dropping ever shorter runs of lines.
func (r *reduction) searchLines(ctx context.Context, test interestingness.Test, text string) error {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.TrimSpace(line) == "" })
	for length := max(len(lines)/2, 1); length > 0; {
		var candidates []string
		for start := 0; start < len(lines) && length < len(lines); start += length {
			candidates = append(candidates, strings.Join(slices.Concat(lines[:start], lines[min(start+length, len(lines)):]), ""))
		}
		verdicts, err := test.Check(ctx, candidates)
		if err != nil {
			return err
		}
		r.result.Checks += len(verdicts)
		if i := slices.IndexFunc(verdicts, interestingness.Verdict.Wins); i >= 0 {
			lines = slices.Collect(strings.Lines(candidates[i]))
		} else {
			length /= 2
		}
	}
	program := strings.Join(lines, "")
	seen, shows, err := r.subject.establish(ctx, program, "")
	if err != nil || !shows {
		return err
	}
	return r.keep(seen, program, "")
}
