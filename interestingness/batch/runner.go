package batch

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Runner runs many programs that have been lowered to the LLVM dialect.
type Runner struct {
	Pool    *toolchain.Pool
	Stage   pipeline.Stage
	Timeout time.Duration // for each program
	// Merged compiles the programs as one module. Each is then run in a forked
	// child, so that none can disturb another by trapping, hanging or flooding.
	Merged bool
	// Fresh is as in [Opt].
	Fresh bool
}

// maxMergedOutput is what a program may print when it is one of many.
const maxMergedOutput = 16 << 20

// Run returns how each program, in generic form, ends and what it prints.
func (r Runner) Run(ctx context.Context, programs []string) ([]toolchain.Result, error) {
	if len(programs) == 0 {
		return nil, nil
	}
	if len(programs) == 1 {
		result, err := r.Pool.Run(ctx, r.command(programs[0]))
		return []toolchain.Result{result}, err
	}
	if r.Merged && r.Stage.Option("entry-point-result") == "void" {
		if results, err := r.asOne(ctx, programs); results != nil || err != nil {
			return results, err
		}
	}
	// Some program does not compile, or cannot be merged.
	var halves [2][]toolchain.Result
	half := func(i int, programs []string) together.Task {
		return func(ctx context.Context) (err error) {
			halves[i], err = r.Run(ctx, programs)
			return err
		}
	}
	err := together.Run(ctx, half(0, programs[:len(programs)/2]), half(1, programs[len(programs)/2:]))
	return slices.Concat(halves[0], halves[1]), err
}

func (r Runner) command(program string) toolchain.Command {
	// One build of MLIR 21 prints this attribute under the wrong dialect in generic form.
	program = strings.ReplaceAll(program, "#arith.fastmath<", "#llvm.fastmath<")
	return r.Stage.Command(program, pipeline.Conditions{Label: "runner, batched", Timeout: r.Timeout, Purpose: purposeOf(r.Fresh)})
}

func (r Runner) asOne(ctx context.Context, programs []string) ([]toolchain.Result, error) {
	merged, ok := r.merge(programs)
	if !ok {
		return nil, nil
	}
	command := r.command(merged)
	command.Executes = programs
	command.Timeout = r.Timeout * time.Duration(len(programs)+1)
	for i := range programs {
		command.Collect = append(command.Collect, strconv.Itoa(i))
	}
	run, err := r.Pool.Run(ctx, command)
	if err != nil || !run.OK() || len(run.Stdout) != 4*len(programs) {
		return nil, err
	}
	results := make([]toolchain.Result, len(programs))
	for i := range results {
		result := &results[i]
		result.Stdout = run.Files[strconv.Itoa(i)]
		switch status := syscall.WaitStatus(binary.LittleEndian.Uint32([]byte(run.Stdout[4*i:]))); {
		case len(result.Stdout) >= maxMergedOutput:
			result.Limit = toolchain.OutputLimit
		case !status.Signaled():
			result.Status = status.ExitStatus()
		case status.Signal() == syscall.SIGALRM:
			result.Limit = toolchain.TimeLimit
		default:
			result.Signal = status.Signal()
		}
	}
	return results, nil
}

// merge gives each program's definitions names of their own, and adds an entry that runs them all.
func (r Runner) merge(programs []string) (string, bool) {
	entry := r.Stage.Entry()
	all := &mlirtext.Module{Body: &mlirtext.Block{}}
	declared := map[string]bool{}
	var calls, text strings.Builder
	for i, program := range programs {
		m, err := mlirtext.Parse("", program)
		if err != nil {
			return "", false
		}
		m.Normalize()
		if len(m.Definitions) > 0 {
			return "", false
		}
		renamed := map[string]string{}
		for _, op := range m.Top().Ops {
			if name := op.Symbol(); op.Name == "llvm.func" && len(op.Regions) == 1 && len(op.Regions[0].Blocks) == 0 {
				if declared[name] {
					continue
				}
				declared[name] = true
			} else if name != "" {
				renamed[name] = fmt.Sprintf("p%d.%s", i, name)
			}
			all.Body.Append(op)
		}
		for op := range m.Ops() {
			op.RenameSymbols(func(name string) string {
				if unique, ok := renamed[name]; ok {
					return unique
				}
				return name
			})
		}
		var file [8]byte
		copy(file[:], strconv.Itoa(i))
		fmt.Fprintf(&calls, driverCall, i, mlirtext.SymbolRef(renamed[entry]), binary.LittleEndian.Uint64(file[:]))
	}
	text.WriteString(all.String())
	fmt.Fprintf(&text, driver, maxMergedOutput, int(math.Ceil(r.Timeout.Seconds())), mlirtext.SymbolRef(entry), &calls)
	return text.String(), true
}

const driverCall = `
  %%f%[1]d = llvm.mlir.addressof %[2]s : !llvm.ptr
  %%name%[1]d = llvm.mlir.constant(%[3]d : i64) : i64
  llvm.call @run.apart(%%f%[1]d, %%name%[1]d) : (!llvm.ptr, i64) -> ()`

// driver runs a function in a child whose stdout is a file, given by up to seven
// characters in an i64, and writes the child's wait status to its own stdout.
const driver = `
llvm.func @fork() -> i32
llvm.func @creat(!llvm.ptr, i32) -> i32
llvm.func @dup2(i32, i32) -> i32
llvm.func @setrlimit(i32, !llvm.ptr) -> i32
llvm.func @alarm(i32) -> i32
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @_exit(i32)
llvm.func @waitpid(i32, !llvm.ptr, i32) -> i32
llvm.func @write(i32, !llvm.ptr, i64) -> i64
llvm.func @run.apart(%%f: !llvm.ptr, %%name: i64) {
  %%zero = llvm.mlir.constant(0 : i32) : i32
  %%one = llvm.mlir.constant(1 : i32) : i32
  %%four = llvm.mlir.constant(4 : i64) : i64
  %%slot = llvm.alloca %%four x i64 : (i64) -> !llvm.ptr
  llvm.store %%name, %%slot : i64, !llvm.ptr
  %%pid = llvm.call @fork() : () -> i32
  %%inChild = llvm.icmp "eq" %%pid, %%zero : i32
  llvm.cond_br %%inChild, ^child, ^parent
^child:
  %%mode = llvm.mlir.constant(384 : i32) : i32
  %%file = llvm.call @creat(%%slot, %%mode) : (!llvm.ptr, i32) -> i32
  %%0 = llvm.call @dup2(%%file, %%one) : (i32, i32) -> i32
  %%fileSize = llvm.mlir.constant(dense<%d> : vector<2xi64>) : vector<2xi64>
  llvm.store %%fileSize, %%slot {alignment = 8 : i64} : vector<2xi64>, !llvm.ptr
  %%1 = llvm.call @setrlimit(%%one, %%slot) : (i32, !llvm.ptr) -> i32
  %%seconds = llvm.mlir.constant(%d : i32) : i32
  %%2 = llvm.call @alarm(%%seconds) : (i32) -> i32
  llvm.call %%f() : !llvm.ptr, () -> ()
  %%everyStream = llvm.mlir.zero : !llvm.ptr
  %%3 = llvm.call @fflush(%%everyStream) : (!llvm.ptr) -> i32
  llvm.call @_exit(%%zero) : (i32) -> ()
  llvm.unreachable
^parent:
  %%4 = llvm.call @waitpid(%%pid, %%slot, %%zero) : (i32, !llvm.ptr, i32) -> i32
  %%5 = llvm.call @write(%%one, %%slot, %%four) : (i32, !llvm.ptr, i64) -> i64
  llvm.return
}
llvm.func %s() {%s
  llvm.return
}
`
