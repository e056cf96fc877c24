package batch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Sweep runs many different pipelines in one process.
//
// A pass pipeline tells ops apart only by their names, so the programs are the leaves of a binary tree
// whose left branches are modules and whose right branches are functions, and the pipeline is a tree of the same shape.
// Each program follows a marker. Both are printed as soon as they are done, so an error or a crash loses nothing.
type Sweep struct {
	Pool    *toolchain.Pool
	Stage   pipeline.Stage // the tool and its options
	Timeout time.Duration  // for each task
	Verify  bool           // after every pass
	printer string         // the pass that writes an op to stdout
}

// Task is a module in generic form without aliases, and the inside of a pipeline to run on it.
type Task struct{ Program, Passes string }

// Swept is what became of a task. Its status is [Invalid] if the tool refused the program or the pipeline at the start.
type Swept struct {
	Output
	Crash toolchain.Result // if the tool broke
}

const (
	markerName = "mlir_reduce_diff.task"
	markerOp   = `"func.func"() <{function_type = () -> (), sym_name = "` + markerName + `", sym_visibility = "private"}> ({` + "\n}) : () -> ()"

	// A process gets at most so much IR, and a pipeline that fits in one argument.
	mostSweptBytes, mostPipelineBytes = 2 << 20, 100 << 10
	// leastSweptBytes takes about as long to read as a process takes to start.
	leastSweptBytes = 128 << 10
)

// NewSweep returns a sweep with a tool. It reports false if the tool lacks the passes that this takes.
func NewSweep(ctx context.Context, p *toolchain.Pool, stage pipeline.Stage, timeout time.Duration) (Sweep, bool, error) {
	s := Sweep{Pool: p, Stage: stage, Timeout: timeout, Verify: true}
	// With "-" for a file, what it prints would wait in a buffer that a crash loses.
	// Up to MLIR 19 the pass has no options for printing, and goes by the tool's.
	for _, s.printer = range []string{"snapshot-op-locations{filename=/dev/fd/1 print-op-generic print-local-scope}", "snapshot-op-locations{filename=/dev/fd/1}"} {
		swept, err := s.Run(ctx, []Task{{Program: "module {}"}})
		if err != nil || strings.HasPrefix(swept[0].Text, moduleStart) {
			return s, err == nil, err
		}
	}
	return s, false, nil
}

// Run does the tasks. It is fastest if those with the same passes are neighbours.
func (s Sweep) Run(ctx context.Context, tasks []Task) ([]Swept, error) {
	w := sweeping{Sweep: s, resources: &mlirtext.Resources{}}
	tasks, detached := slices.Clone(tasks), map[string]string{}
	for i, task := range tasks {
		if _, known := detached[task.Program]; !known {
			detached[task.Program] = w.resources.Detach(task.Program)
		}
		tasks[i].Program = detached[task.Program]
	}
	results := make([]Swept, len(tasks))
	processes := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError().WithMaxGoroutines(s.Pool.Jobs())
	for start := 0; start < len(tasks); {
		end := start + s.fitting(tasks[start:], mostSweptBytes)
		some, into := tasks[start:end], results[start:end]
		processes.Go(func(ctx context.Context) error { return w.complete(ctx, some, into) })
		start = end
	}
	return results, processes.Wait()
}

// fitting returns how many of the first tasks one process can take, which is at least one.
func (s Sweep) fitting(tasks []Task, room int) int {
	const branchBytes = 48
	pipelineRoom := mostPipelineBytes
	for i, task := range tasks {
		if i == 0 || task.Passes != tasks[i-1].Passes {
			pipelineRoom -= len(s.leafPipeline(task.Passes)) + branchBytes
		}
		if room -= len(task.Program); i > 0 && (room < 0 || pipelineRoom < 0) {
			return i
		}
	}
	return len(tasks)
}

type sweeping struct {
	Sweep
	resources *mlirtext.Resources
}

// complete starts the tool again after each task that ends it.
func (w sweeping) complete(ctx context.Context, tasks []Task, results []Swept) error {
	for count := len(tasks); len(tasks) > 0; {
		swept, err := w.once(ctx, tasks[:count])
		switch {
		case err != nil:
			return err
		case len(swept) == 0 && count > 1:
			count /= 2
			continue
		case len(swept) == 0:
			swept = []Swept{{Output: Output{Status: Invalid}}}
		}
		// Where one pass crashes many do, so it does not pay to read much more than was got through.
		done := 0
		for _, task := range tasks[:len(swept)] {
			done += len(task.Program)
		}
		tasks, results = tasks[len(swept):], results[copy(results, swept):]
		count = w.fitting(tasks, max(2*done, leastSweptBytes))
	}
	return nil
}

// once returns what became of the tasks that one process has started.
func (w sweeping) once(ctx context.Context, tasks []Task) ([]Swept, error) {
	var file strings.Builder
	file.WriteString("func.func private @tree() { builtin.module {\n")
	passes := w.tree(&file, leavesOf(tasks))
	file.WriteString("} return }\n")
	command := w.Stage.Command(w.resources.Attach(file.String()), pipeline.Conditions{Label: "mlir-opt, sweeping", Timeout: w.Timeout})
	command.Heartbeat = progressMarker
	// The tree is erased at the end, which is quicker than printing it.
	command.Args = append(command.Args, "--pass-pipeline=builtin.module(func.func(builtin.module("+passes+")),symbol-dce)", "-o", "rest.mlir",
		fmt.Sprint("--verify-each=", w.Verify), "--mlir-disable-threading", "--mlir-print-op-generic", "--mlir-print-local-scope", "--mlir-print-op-on-diagnostic=false")
	result, err := w.Pool.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	texts := strings.Split(result.Stdout, markerOp)[1:]
	swept := make([]Swept, min(len(texts), len(tasks)))
	for i := range swept {
		if text := strings.TrimSpace(texts[i]); text == "" {
			swept[i].Status = Failed
		} else {
			// Most passes change nothing, and their results then share one text.
			swept[i].Text = unique.Make(w.resources.Attach(text + "\n")).Value()
		}
	}
	if broke := result.Signal != 0 || result.Limit != ""; broke && len(swept) > 0 {
		result.Stdout, result.Stderr = "", strings.Clone(result.Stderr[max(strings.LastIndex(result.Stderr, progressMarker), 0):])
		swept[len(swept)-1] = Swept{Output{Status: Broke}, result}
	}
	return swept, nil
}

// leavesOf groups neighbours that have the same passes.
func leavesOf(tasks []Task) (leaves [][]Task) {
	for i, task := range tasks {
		if i == 0 || task.Passes != tasks[i-1].Passes {
			leaves = append(leaves, nil)
		}
		leaves[len(leaves)-1] = append(leaves[len(leaves)-1], task)
	}
	return leaves
}

// tree writes the body of a module, and returns the inside of the pipeline for it.
func (s Sweep) tree(file *strings.Builder, leaves [][]Task) string {
	if len(leaves) == 1 {
		for _, task := range leaves[0] {
			// Markers cannot share a name in one module, so each pair has its own.
			file.WriteString("builtin.module {\n" + markerOp + "\n")
			file.WriteString(task.Program)
			file.WriteString("\n}\n")
		}
		return s.leafPipeline(leaves[0][0].Passes)
	}
	file.WriteString("builtin.module {\n")
	left := s.tree(file, leaves[:len(leaves)/2])
	file.WriteString("}\nfunc.func @right() { builtin.module {\n")
	right := s.tree(file, leaves[len(leaves)/2:])
	file.WriteString("} return }\n")
	return "builtin.module(" + left + "),func.func(builtin.module(" + right + "))"
}

func (s Sweep) leafPipeline(passes string) string {
	return fmt.Sprintf("builtin.module(func.func(%s,%s),builtin.module(%s))", progressPass, s.printer, strings.TrimPrefix(passes+","+s.printer, ","))
}
