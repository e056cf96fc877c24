package report

import (
	"fmt"
	"strings"
)

// excerpt returns as much of an output as an issue has room for, from a little before where it differs from another.
func excerpt(output, other string) string {
	const mostLines, context, widest = 40, 3, 400
	lines, others := strings.Split(strings.TrimSuffix(output, "\n"), "\n"), strings.Split(other, "\n")
	same := 0
	for same < min(len(lines), len(others)) && lines[same] == others[same] {
		same++
	}
	start := 0
	if same >= mostLines && other != output {
		start = same - context
	}
	end := min(len(lines), start+mostLines)
	var out strings.Builder
	if start > 0 {
		fmt.Fprintf(&out, "[%d lines left out]\n", countOf(lines[:start]))
	}
	for i := start; i < end; i++ {
		line, from := lines[i], 0
		for len(line) > widest && i < len(others) && line != others[i] && from < min(len(line), len(others[i])) && line[from] == others[i][from] {
			from++
		}
		if from > widest/2 {
			line = "[...]" + line[from-widest/2:]
		}
		if len(line) > widest {
			line = line[:widest] + "[...]"
		}
		out.WriteString(line + "\n")
	}
	if end < len(lines) {
		fmt.Fprintf(&out, "[%d lines left out]\n", countOf(lines[end:]))
	}
	return out.String()
}

// countOf returns how many lines of an output some lines stand for, since a result may have left out others.
func countOf(lines []string) (total int) {
	for _, line := range lines {
		count := 1
		if strings.HasSuffix(line, " lines left out]") {
			_, _ = fmt.Sscanf(line, "[%d", &count) // any other line counts as one
		}
		total += count
	}
	return total
}
