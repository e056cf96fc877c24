// Package batch runs many programs in one process of mlir-opt or the runner, because starting these
// tools costs far more than a small program does. It is no library API, and may change.
package batch

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Task is a module, and the inside of a pipeline to run on it.
type Task struct{ Program, Passes string }

// Tasks returns a task with the same passes for each of some programs.
func Tasks(passes string, programs []string) []Task {
	tasks := make([]Task, len(programs))
	for i, program := range programs {
		tasks[i] = Task{program, passes}
	}
	return tasks
}

// Pipelines returns a task on the same program for each of some pipelines.
func Pipelines(program string, pipelines []string) []Task {
	tasks := make([]Task, len(pipelines))
	for i, passes := range pipelines {
		tasks[i] = Task{program, passes}
	}
	return tasks
}

// Status is what became of a task.
type Status int

// The statuses.
const (
	Done    Status = iota
	Invalid        // the program does not parse or verify
	Failed         // a pass refused it
	Broke          // the tool crashed on it or had to be stopped
)

// Output is a program after the passes.
type Output struct {
	Text   string // in generic form, if the status is Done
	Status Status
	// Ending is how the tool would have failed with a process for this task alone. Only [Streamed] and [Opt.UntilCrash] tell.
	Ending toolchain.Result
}

// Layout is how the programs of a process stand in its input.
type Layout int

const (
	// Apart makes each program a chunk of --split-input-file, where passes see it just as they would alone.
	// All tasks must have the same passes.
	Apart Layout = iota
	// Nested makes programs inner modules, which share a context and cost a fifth as much.
	// An error costs the rest of its chunk another process.
	Nested
	// Streamed is Nested with each program printed as soon as it is done, so that an error or a crash loses nothing.
	// It takes generic form without aliases, and an [Opt] from [Opt.Streaming].
	Streamed
)

// Opt runs tasks in mlir-opt.
type Opt struct {
	Pool    *toolchain.Pool
	Stage   pipeline.Stage // the tool and its options
	Label   string
	Timeout time.Duration // for a process, or for each task if they are streamed
	Layout  Layout
	Verify  bool // after every pass
	// Fresh gives each process addresses of its own, for a bug that depends on those.
	Fresh bool
	// Timed, if set, is told the CPU time of the first process of a run.
	Timed func(time.Duration)

	printer string // the pass that writes an op to stdout
}

// Run returns what becomes of each task.
func (o Opt) Run(ctx context.Context, tasks []Task) ([]Output, error) {
	j := o.newJob(tasks)
	var processes []together.Task
	for rest := indices(len(tasks)); len(rest) > 0; {
		members := rest[:j.fitting(rest, mostStreamedBytes)]
		rest = rest[len(members):]
		processes = append(processes, func(ctx context.Context) error {
			if j.Layout == Streamed {
				return j.stream(ctx, members)
			}
			return j.inChunks(ctx, members, j.chunkSize)
		})
	}
	return j.outputs, together.AtMost(ctx, o.Pool.Jobs(), processes...)
}

// Texts is [Opt.Run] for a caller that needs only the programs. One is "" if its task is not done.
func (o Opt) Texts(ctx context.Context, tasks []Task) ([]string, error) {
	outputs, err := o.Run(ctx, tasks)
	texts := make([]string, len(outputs))
	for i, output := range outputs {
		texts[i] = output.Text
	}
	return texts, err
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// job is one call of [Opt.Run]. Its members are places among its tasks.
type job struct {
	Opt
	tasks     []Task
	outputs   []Output
	chunkSize int
	// resources holds those of nested programs. A chunk has one section for all, and the tool prints none.
	resources *mlirtext.Resources
}

// nestedPerChunk is how many programs share the fate of one among them that does not verify.
const nestedPerChunk = 12

func (o Opt) newJob(tasks []Task) job {
	apart := job{Opt: o, tasks: tasks, outputs: make([]Output, len(tasks)), chunkSize: 1, resources: &mlirtext.Resources{}}
	if o.Layout == Apart {
		return apart
	}
	j := apart
	j.tasks, j.resources = slices.Clone(tasks), &mlirtext.Resources{}
	detached := map[string]string{}
	for i, task := range tasks {
		if _, known := detached[task.Program]; !known {
			detached[task.Program] = j.resources.Detach(task.Program)
		}
		j.tasks[i].Program = detached[task.Program]
	}
	if o.Layout == Streamed {
		return j
	}
	if slices.ContainsFunc(j.tasks, func(t Task) bool { return !isBareModule(t.Program) }) {
		if slices.ContainsFunc(tasks, func(t Task) bool { return t.Passes != tasks[0].Passes }) {
			return j // one to a chunk, which may have aliases
		}
		apart.Layout = Apart
		return apart
	}
	j.chunkSize = nestedPerChunk
	return j
}

// isBareModule reports whether a program is one module in generic form, with nothing around it.
func isBareModule(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, " "), moduleStart) && !strings.Contains(text, "\n{-#")
}

// A pipeline has to fit in one argument, and a process that streams may be ended by any task.
const mostPipelineBytes, mostStreamedBytes = 100 << 10, 2 << 20

// fitting returns how many of the first members one process can take, which is at least one.
func (j job) fitting(members []int, streamedBytes int) int {
	const branchBytes = 96
	pipelineBytes, seen := mostPipelineBytes, map[string]bool{}
	for i, member := range members {
		task := j.tasks[member]
		if !seen[task.Passes] {
			seen[task.Passes] = true
			pipelineBytes -= len(j.leafPipeline(task.Passes)) + branchBytes
		}
		if j.Layout == Streamed {
			streamedBytes -= len(task.Program)
		}
		if i > 0 && (streamedBytes < 0 || pipelineBytes < 0) {
			return i
		}
	}
	return len(members)
}

// command returns the process for an input.
func (j job) command(in input) toolchain.Command {
	command := j.Stage.Command(in.text, pipeline.Conditions{Label: j.Label, Timeout: j.Timeout, Purpose: purposeOf(j.Fresh)})
	if len(in.chunks) > 1 {
		command.Args = append(command.Args, "--split-input-file")
	}
	if len(j.Stage.Passes) > 0 {
		return command
	}
	if j.Layout != Apart {
		command.Args = append(command.Args, "--mlir-print-local-scope")
	}
	command.Args = append(command.Args, "--pass-pipeline="+in.pipeline, "--verify-each="+strconv.FormatBool(j.Verify),
		"--mlir-disable-threading", "--mlir-print-op-generic", "--mlir-print-op-on-diagnostic=false")
	return command
}

func broke(result toolchain.Result) bool { return result.Signal != 0 || result.Limit != "" }

func purposeOf(fresh bool) toolchain.Purpose {
	if fresh {
		return toolchain.Evidence
	}
	return toolchain.Trial
}
