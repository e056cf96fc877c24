package outcome

import (
	"fmt"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// A run of either interpreter is an outcome like that of a command. It ends at a fault, and has not Ran if it cannot tell.

// OfWritten returns the outcome of a program that has been run as written.
func OfWritten(written Written) Outcome {
	o := Outcome{Written: written}
	switch {
	case written.Fault != nil:
		o.endAt(written.Fault)
	case written.Status == eval.Aborted:
		o.abort()
	case written.Predicts():
		o.Ran = true
	}
	o.Stdout = written.Output
	return o
}

// OfInterpreted returns the outcome of lowered code in the interpreter.
func OfInterpreted(result sanitize.Result) Outcome {
	o := Outcome{Interpreted: result}
	switch result.Status {
	case sanitize.Faulty:
		o.endAt(result.Fault)
	case sanitize.Aborted:
		o.abort()
	case sanitize.Clean:
		o.Ran = true
	case sanitize.Unknown:
	}
	o.Stdout = result.Output
	return o
}

// Endless returns the outcome of a program that has been followed for so long that it is taken never to end.
func Endless() (o Outcome) {
	o.Ran, o.Problem, o.Crash = true, Crashed, Signature{Hang: true}
	return o
}

func (o *Outcome) endAt(fault *sanitize.Fault) {
	o.Ran, o.Problem, o.Crash = true, Crashed, Signature{Message: fmt.Sprint(fault.Op, " ", fault.What)}
}

func (o *Outcome) abort() {
	o.Ran = true
	o.Problem = Crashed
	o.Crash = Signature{Signal: "SIGABRT"}
}

// Aborts reports whether the program has ended itself, as by a failed assertion.
func (o Outcome) Aborts() bool { return o.Ran && o.Crash.Signal == "SIGABRT" }
