package symptom_test

import (
	"fmt"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// behaviour is all that can be found out about one run of a command.
type behaviour struct {
	ending                 pipeline.Outcome
	interpreted, reference sanitize.Result
	written                outcome.Written
	contradicted           bool
	culprit                *pipeline.Culprit
	perturbed              map[outcome.Condition]toolchain.Result // where it differs from the ending
}

// command stands in for a side. It is given the number of its run, from 0.
type command func(run int) behaviour

func always(b behaviour) command { return func(int) behaviour { return b } }

func clean(output string) sanitize.Result {
	return sanitize.Result{Status: sanitize.Clean, Output: output}
}

func prints(output string) command {
	return always(behaviour{
		ending:      pipeline.Outcome{Result: toolchain.Result{Stdout: output}, Ran: true, Lowered: output},
		interpreted: clean(output),
	})
}

// junk compiles to other code each time.
func junk(run int) behaviour {
	b := prints(fmt.Sprint(1000 + run))(run)
	b.contradicted = true
	return b
}

func compilerEnds(r toolchain.Result) command {
	return always(behaviour{ending: pipeline.Outcome{Result: r}})
}

// errs is a pass that gives an error, and breaksIR one after which the verifier does.
func errs(pass, message string) command {
	return compilerEnds(toolchain.Result{Status: 1, Stderr: "<stdin>:3:7: error: " + message + "\n"}).with(func(b *behaviour) {
		b.culprit = &pipeline.Culprit{Pass: pipeline.Pass{Name: pass}}
	})
}

func breaksIR(pass, message string) command {
	return errs(pass, message).with(func(b *behaviour) { b.culprit.LeavesInvalidIR = true })
}

func runsUntil(r toolchain.Result) command {
	return always(behaviour{ending: pipeline.Outcome{Result: r, Ran: true}})
}

func reads() command { return compilerEnds(toolchain.Result{}) }

func traps() command { return runsUntil(toolchain.Result{Signal: syscall.SIGFPE}) }

func (c command) with(change func(*behaviour)) command {
	return func(run int) behaviour {
		b := c(run)
		change(&b)
		return b
	}
}

// opaque is the command as a shell runs it.
func (c command) opaque() command {
	return c.with(func(b *behaviour) {
		b.interpreted = sanitize.Result{}
		b.ending.Lowered = ""
	})
}

func (c command) faulty() command { return c.with(func(b *behaviour) { b.interpreted = faulty }) }

func (c command) printingGarbage() command {
	fault := &sanitize.Fault{Kind: sanitize.Uninitialised, Op: "memref.alloc", Use: "printed"}
	return c.with(func(b *behaviour) { b.interpreted = sanitize.Result{Status: faulty.Status, Fault: fault} })
}

func (c command) plainly(r sanitize.Result) command {
	return c.with(func(b *behaviour) { b.reference = r })
}

// written gives the command a program that means this as it is written.
func (c command) written(w outcome.Written) command {
	return c.with(func(b *behaviour) { b.written = w })
}

func means(output string) outcome.Written {
	return outcome.Written{Result: eval.Result{Status: eval.Clean, Output: output}}
}

// predicts is a program that is known to print a number, and nothing else.
func predicts(t *testing.T, number int) outcome.Written {
	t.Helper()
	m, err := mlirtext.Parse("", fmt.Sprintf(`"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
		%%0 = "arith.constant"() <{value = %d : i32}> : () -> i32
		"vector.print"(%%0) : (i32) -> ()
		"func.return"() : () -> () }) : () -> ()`, number))
	require.NoError(t, err)
	return outcome.Written{Result: eval.Run(t.Context(), m, eval.Options{})}
}

func breaksARule(op string) outcome.Written {
	return outcome.Written{
		Result: eval.Result{Status: eval.Faulty},
		Fault:  &sanitize.Fault{Kind: sanitize.OutOfBounds, Op: op, What: "leaves its row"},
	}
}

func (c command) under(condition outcome.Condition, r toolchain.Result) command {
	return c.with(func(b *behaviour) { b.perturbed = map[outcome.Condition]toolchain.Result{condition: r} })
}

func (c command) except(other command, runs ...int) command {
	return func(run int) behaviour {
		if slices.Contains(runs, run) {
			return other(run)
		}
		return c(run)
	}
}

// world does what plans ask for.
type world struct {
	baseline, variant command
	runs              [2]int
	steps             int
	seen              map[*outcome.Outcome]behaviour
}

func (w *world) follow(t *testing.T, plan symptom.Plan) {
	t.Helper()
	w.steps++
	require.Less(t, w.steps, 500, "the judgement never ends")
	w.meet(w.baseline, &w.runs[0], &plan.Run.Baseline, plan.Baseline)
	w.meet(w.variant, &w.runs[1], &plan.Run.Variant, plan.Variant)
}

func (w *world) meet(c command, runs *int, o *outcome.Outcome, need outcome.Need) {
	if need == 0 {
		return
	}
	if w.seen == nil {
		w.seen = map[*outcome.Outcome]behaviour{}
	}
	b, started := w.seen[o]
	if !started {
		b, *runs = c(*runs), *runs+1
		w.seen[o] = b
		o.End(b.ending)
		need |= outcome.Compile | outcome.Execute
	}
	if need&outcome.Interpret != 0 {
		o.Interpreted, o.Contradicted, o.Corroborated = b.interpreted, b.contradicted, o.Agrees(b.interpreted) && !b.contradicted
	}
	if need&outcome.Locate != 0 {
		o.Culprit = b.culprit
	}
	if need&outcome.Examine != 0 {
		o.Written = b.written
	}
	if need&outcome.Reference != 0 {
		o.Reference = b.reference
	}
	if need&outcome.Perturb != 0 && o.Succeeded() {
		o.Perturbed = map[outcome.Condition]toolchain.Result{
			outcome.Again:     o.Result,
			outcome.DirtyHeap: o.Result,
			outcome.Optimized: o.Result,
		}
		for condition, result := range b.perturbed {
			o.Perturbed[condition] = result
		}
	}
	if need&outcome.Recompile != 0 {
		o.Recompiled = &outcome.Outcome{}
		w.meet(c, runs, o.Recompiled, outcome.Interpret)
	}
	o.Done |= need
}

func classify(t *testing.T, baseline, variant command) symptom.Finding {
	t.Helper()
	w := world{baseline: baseline, variant: variant}
	var runs []*symptom.Run
	for {
		switch found, plan := symptom.Classify(runs, symptom.Criteria{}); {
		case !plan.Pending():
			return found
		case plan.Repeat:
			runs = append(runs, symptom.RunOf(""))
		default:
			w.follow(t, plan)
		}
	}
}
