// Package batch runs many programs in one process of mlir-opt or the runner,
// because starting these tools costs far more than a small program does.
package batch

import (
	"context"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Opt runs passes on many programs.
type Opt struct {
	Pool    *toolchain.Pool
	Stage   pipeline.Stage // the tool and its options
	Label   string
	Timeout time.Duration
	// Nested makes programs inner modules of one file, where they share a context
	// and cost a fifth of what they do as chunks of --split-input-file.
	Nested    bool
	Verify    bool // after every pass
	heartbeat string
	// Timed, if set, is told the CPU time of the first process of a run.
	Timed func(time.Duration)
}

// Status is what became of a program.
type Status int

// The statuses.
const (
	Done    Status = iota
	Invalid        // it does not parse or verify
	Failed         // a pass refused it
	Broke          // the tool crashed on it or had to be stopped
)

// Output is a program after the passes, in generic form.
type Output struct {
	Text   string
	Status Status
}

const (
	moduleStart = `"builtin.module"(`
	chunkMarker = "// -----\n"
	// progressPass writes progressMarker to stderr, which is not buffered, as
	// each program starts. That shows who was running when the tool died.
	progressPass   = "print-op-stats"
	progressMarker = "Operations encountered:"
	// groupSize is how many nested programs share a chunk, and so share the
	// fate of one among them that does not verify.
	groupSize = 12
)

// Run returns what the passes, written as the inside of a pipeline, make of each program.
func (o Opt) Run(ctx context.Context, passes string, programs []string) ([]Output, error) {
	j := job{Opt: o, passes: passes, programs: programs, outputs: make([]Output, len(programs))}
	if o.Nested {
		j = j.nesting()
	}
	return j.outputs, j.run(ctx, indices(len(programs)), groupSize)
}

// nesting returns the job with its programs ready to be nested, or as one that does not nest if some cannot be.
func (j job) nesting() job {
	modules := make([]string, len(j.programs))
	for i, program := range j.programs {
		if modules[i] = j.resources.Detach(program); !nestable(modules[i]) {
			j.Nested, j.resources = false, mlirtext.Resources{}
			return j
		}
	}
	j.programs = modules
	return j
}

func nestable(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, " "), moduleStart) && !strings.Contains(text, "\n{-#")
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

type job struct {
	Opt
	passes   string
	programs []string
	outputs  []Output
	// resources holds those of nested programs. A chunk has one section for all, and the tool prints none.
	resources mlirtext.Resources
}

func (j job) run(ctx context.Context, members []int, size int) error {
	if len(members) == 0 {
		return nil
	}
	if !j.Nested {
		size = 1
	}
	file := j.assemble(members, size)
	result, err := j.execute(ctx, file)
	if err != nil {
		return err
	}
	if j.Timed != nil && len(members) == len(j.programs) {
		j.Timed(result.CPU)
	}
	log := file.read(result.Stderr)
	chunks := strings.Split(result.Stdout, chunkMarker)
	broke := result.Signal != 0 || result.Limit != ""
	switch {
	case len(members) == 1 && broke:
		j.outputs[members[0]].Status = Broke
		return nil
	case len(members) == 1:
		chunks = []string{result.Stdout}
	case broke && log.current >= 0:
		// Only a run alone can convict the suspect, so the others never take its blame.
		suspect := log.current
		return j.both(ctx, members[suspect:suspect+1], slices.Concat(members[suspect+1:], members[:suspect]), size)
	case broke || len(chunks) != len(file.groups):
		return j.both(ctx, members[:len(members)/2], members[len(members)/2:], size)
	}
	var again []int
	for g, group := range file.groups {
		texts := j.cut(chunks[g])
		for i, place := range group {
			switch status, blamed := log.blamed[place]; {
			case len(texts) == len(group):
				j.outputs[members[place]] = Output{Text: j.resources.Attach(texts[i])}
			case blamed:
				j.outputs[members[place]].Status = status
			case len(group) == 1:
				j.outputs[members[place]].Status = Failed
			default:
				again = append(again, members[place])
			}
		}
	}
	// A few are cheaper one to a chunk than at the risk of yet another process.
	if size /= 3; len(again) <= 2*groupSize {
		size = 1
	}
	return j.run(ctx, again, max(size, 1))
}

func (j job) both(ctx context.Context, first, second []int, size int) error {
	return together.Run(ctx,
		func(ctx context.Context) error { return j.run(ctx, first, size) },
		func(ctx context.Context) error { return j.run(ctx, second, size) })
}

// input is the file for one process. Programs are known by their place in it.
type input struct {
	text   string
	groups [][]int
	starts []int // the first line of each program
}

func (j job) assemble(members []int, size int) input {
	var file input
	var parts []string
	line := 1
	write := func(s string) {
		parts = append(parts, s)
		line += strings.Count(s, "\n")
	}
	for group := range slices.Chunk(indices(len(members)), size) {
		if len(file.groups) > 0 {
			write(chunkMarker)
		}
		first := len(parts)
		if j.Nested {
			write("module {\n")
		}
		for _, place := range group {
			file.starts = append(file.starts, line)
			write(j.programs[members[place]])
			write("\n")
		}
		if j.Nested {
			write("}\n")
			write(j.resources.Section(parts[first:]...))
		}
		file.groups = append(file.groups, group)
	}
	file.text = strings.Join(parts, "")
	return file
}

func (j job) execute(ctx context.Context, file input) (toolchain.Result, error) {
	command := j.Stage.Command(file.text, pipeline.Conditions{Label: j.Label, Timeout: j.Timeout})
	command.Heartbeat = j.heartbeat
	passes := "builtin.module(" + strings.TrimSuffix(progressPass+","+j.passes, ",") + ")"
	if j.Nested {
		passes = "builtin.module(" + passes + ")"
		command.Args = append(command.Args, "--mlir-print-local-scope")
	}
	if len(file.groups) > 1 {
		command.Args = append(command.Args, "--split-input-file")
	}
	command.Args = append(command.Args, "--pass-pipeline="+passes, "--verify-each="+strconv.FormatBool(j.Verify),
		"--mlir-disable-threading", "--mlir-print-op-generic", "--mlir-print-op-on-diagnostic=false")
	return j.Pool.Run(ctx, command)
}

// cut returns the programs in the output of one chunk.
func (j job) cut(chunk string) []string {
	if chunk = strings.TrimSpace(chunk); chunk == "" {
		return nil
	}
	if !j.Nested {
		return []string{chunk + "\n"}
	}
	// The last line closes the outer module.
	texts := strings.Split(chunk[:max(strings.LastIndexByte(chunk, '\n'), 0)], "\n  "+moduleStart)[1:]
	for i, text := range texts {
		texts[i] = moduleStart + text + "\n"
	}
	return texts
}

// progress is what stderr tells about a run.
type progress struct {
	current int // the last program that was started, or -1
	blamed  map[int]Status
	said    map[int][]string // the lines that each program has caused
}

// Up to MLIR 21, lines count from the start of the chunk.
var errorPlace = regexp.MustCompile(`^(?:within split at <stdin>:(\d+) offset |<stdin>):(\d+):\d+: error`)

func (file input) read(stderr string) progress {
	p := progress{current: -1, blamed: map[int]Status{}, said: map[int][]string{}}
	started, size := map[int]bool{}, len(file.groups[0])
	next, speaker := 0, -1
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, progressMarker) {
			p.current = min(next, len(file.starts)-1)
			started[p.current], next, speaker = true, next+1, p.current
		} else if match := errorPlace.FindStringSubmatch(line); match != nil {
			offset, _ := strconv.Atoi(match[1])
			number, _ := strconv.Atoi(match[2])
			place := max(sort.SearchInts(file.starts, max(offset, 1)+number)-1, 0)
			if p.blamed[place] = Invalid; started[place] {
				p.blamed[place] = Failed
			}
			next, speaker = (place/size+1)*size, place // the rest of the chunk is given up
		}
		p.said[speaker] = append(p.said[speaker], line)
	}
	return p
}
