package batch

import (
	"regexp"
	"sort"
	"strconv"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
)

// progress is what stderr tells about a process, by the places of its programs.
type progress struct {
	current int // the last program that was started, or -1
	blamed  map[int]Status
	said    map[int][]string // the lines that each program has caused
}

// Up to MLIR 21, lines count from the start of the chunk.
var errorPlace = regexp.MustCompile(`^(?:within split at <stdin>:(\d+) offset |<stdin>):(\d+):\d+: error`)

func (in input) readLog(stderr string) progress {
	p := progress{current: -1, blamed: map[int]Status{}, said: map[int][]string{}}
	started, chunkSize := map[int]bool{}, len(in.chunks[0])
	next, speaker := 0, -1
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, progressMarker) {
			p.current = min(next, len(in.starts)-1)
			started[p.current] = true
			next, speaker = next+1, p.current
		} else if place, isError := in.blamedBy(line); isError {
			p.blamed[place] = Invalid
			if started[place] {
				p.blamed[place] = Failed
			}
			next, speaker = (place/chunkSize+1)*chunkSize, place // the rest of the chunk is given up
		}
		p.said[speaker] = append(p.said[speaker], line)
	}
	return p
}

// blamedBy returns the program that a line of stderr has an error in.
func (in input) blamedBy(line string) (place int, isError bool) {
	match := errorPlace.FindStringSubmatch(line)
	if match == nil {
		return 0, false
	}
	offset, _ := strconv.Atoi(match[1])
	number, _ := strconv.Atoi(match[2])
	return max(sort.SearchInts(in.starts, max(offset, 1)+number)-1, 0), true
}

// crashOf returns the output of the task that was running as a process broke. What earlier ones wrote is no part of it.
func crashOf(result toolchain.Result) Output {
	result.Stdout = ""
	result.Stderr = strings.Clone(result.Stderr[max(strings.LastIndex(result.Stderr, progressMarker), 0):])
	return Output{Status: Broke, Ending: result}
}
