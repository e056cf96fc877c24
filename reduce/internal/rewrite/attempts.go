package rewrite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
)

// attempt is one try at applying a pattern, whether or not it matched.
type attempt struct {
	pattern, op string
	on          string // the op as the log has it
}

// onBrokenOp reports whether the op had lost an operand before the pattern came to it.
func (a attempt) onBrokenOp() bool { return strings.Contains(a.on, "<<NULL") }

// actionLog is what a pass did.
type actionLog struct {
	passes   []string // their C++ names, each once
	attempts []attempt
	whole    bool // a crash may lose the end
	converts bool // the pass takes the program to another dialect
}

var (
	loggedPass    = regexp.MustCompile("Action `pass-execution` running `([^`]*)`")
	loggedAttempt = regexp.MustCompile("Action `apply-pattern pattern: (.*?) ?\\(((?:%[^\"]* = )?\"([\\w.$-]+)\"\\(.*)")
	namespaces    = strings.NewReplacer("(anonymous namespace)::", "", "{anonymous}::", "", "mlir::", "", " >", ">")
)

// logFile takes the log of a run whose IR is wanted too.
const logFile = "actions.log"

func (s step) log(ctx context.Context) (actionLog, error) {
	if text, logged := s.after.ending.Files[logFile]; logged && s.after.text != "" && s.after.source == s.before.text {
		log := readLog(text)
		log.whole, log.converts = true, lowering.Lowers(s.stage.Passes[0])
		return log, nil
	}
	program, options := s.before.text, []string{"--log-actions-to=-", "-o=/dev/null"}
	if s.after.ending.Broke() {
		program = withLongLocations(s.before)
		options = append(options, "--mlir-print-debuginfo", "--mlir-print-local-scope")
	}
	made, err := s.run(ctx, program, []pipeline.Stage{s.stage}, options...)
	log := readLog(made.ending.Stdout)
	log.whole, log.converts = !made.ending.Broke(), lowering.Lowers(s.stage.Passes[0])
	return log, err
}

// withLongLocations returns a program whose every line in the log overflows the tool's buffer.
// Before MLIR 21 a crash loses what is in that.
func withLongLocations(program ir) string {
	const buffer = 4096
	m := program.module()
	if m == nil {
		return program.text
	}
	for op := range m.Ops() {
		op.Location = "loc(#long)"
	}
	return `#long = loc("` + strings.Repeat("x", 2*buffer) + "\")\n" + m.String()
}

func readLog(text string) (log actionLog) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, " begins ") {
			continue
		}
		if match := loggedAttempt.FindStringSubmatch(line); match != nil {
			on, _, _ := strings.Cut(match[2], " loc(")
			log.attempts = append(log.attempts, attempt{namespaces.Replace(match[1]), match[3], on})
		} else if strings.Contains(line, "Action `apply-pattern") {
			log.attempts = append(log.attempts, attempt{}) // it counts all the same
		} else if match := loggedPass.FindStringSubmatch(line); match != nil && !strings.Contains(match[1], "PassAdaptor") &&
			!slices.Contains(log.passes, match[1]) {
			log.passes = append(log.passes, match[1])
		}
	}
	return log
}

// lastOn returns the last attempt on ops of a name, or nil if there is none or they end in different patterns.
func (l actionLog) lastOn(op string) (last *attempt) {
	for i, a := range l.attempts {
		if a.op != op || !l.endsRun(i) {
			continue
		}
		if a.onBrokenOp() || last != nil && last.pattern != a.pattern {
			return nil
		}
		last = &a
	}
	return last
}

// endsRun reports whether an attempt is the last in a row on its op. Drivers go on to another op once a pattern fits.
func (l actionLog) endsRun(i int) bool {
	return i+1 == len(l.attempts) || l.attempts[i+1].on != l.attempts[i].on
}

// around returns the counts before and after the attempts that are wanted.
func (l actionLog) around(wanted func(i int, a attempt) bool) (counts []int) {
	for i, a := range l.attempts {
		if wanted(i, a) {
			counts = append(counts, i, i+1)
		}
	}
	return counts
}

func onlyAttempts(count int) string {
	return fmt.Sprintf("-mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count=%d", count)
}

// bisection is how much a step's patterns have to do with its harm. If nothing is set, that is not known.
type bisection struct {
	attempt  *attempt // the first with which the harm is done
	step     step     // from the IR without that attempt to the IR with it
	needless bool     // it is done with none
	// allOrNothing says that the pass fails if any attempt is left out, as a conversion does.
	allOrNothing bool
}

// errCannotBisect ends a search in a pass that cannot do a part of its work, as a conversion cannot.
var errCannotBisect = errors.New("the pass does all or nothing")

// errTooManyUnknown ends a search in which too little of the IR in between can be judged.
var errTooManyUnknown = errors.New("the IR in between cannot be judged")

func unlessCannotBisect(err error) error {
	if errors.Is(err, errCannotBisect) {
		return nil
	}
	return err
}

func (s step) bisect(ctx context.Context, log actionLog) (bisection, error) {
	all := len(log.attempts)
	if all == 0 {
		return bisection{}, nil
	}
	made, end := map[int]ir{all: s.after}, all
	if !log.whole {
		end++
	}
	const mostUnknown = 12
	gone, unknown := removed(s.before, s.after), 0
	// To compare with another rewrite, it does not matter which of a row of attempts with its pattern does the harm.
	alike := func(from, to int) bool {
		if s.like == nil || s.like.Pattern == "" || from < 0 || to > all {
			return false
		}
		return !slices.ContainsFunc(log.attempts[from:to], func(a attempt) bool { return a.pattern != s.like.Pattern })
	}
	var withoutPatterns []int
	if s.like != nil && s.like.Kind == Fold {
		withoutPatterns = []int{0}
	}
	good, bad, err := minimize.Boundary(-1, end, func(count int) (answer minimize.Answer, err error) {
		if alike(count-1, count+1) {
			return minimize.Unknown, nil
		}
		if made[count], answer, err = s.try(ctx, s.before.text, onlyAttempts(count)); err != nil || answer != minimize.Unknown {
			return answer, err
		}
		if made[count], err = s.unverified(ctx, made[count]); err != nil {
			return answer, err
		}
		if made[count].text == "" {
			return answer, errCannotBisect
		}
		unknown++
		if unknown > mostUnknown {
			return answer, errTooManyUnknown
		}
		return answer, nil
	},
		withoutPatterns,
		log.around(func(i int, _ attempt) bool { return !log.whole && i+1 == all }),
		log.around(func(i int, a attempt) bool {
			isLike := s.like != nil && s.like.Kind == Pattern && a.pattern == s.like.Pattern && a.op == s.like.Op
			return isLike && log.endsRun(i)
		}),
		log.around(func(i int, a attempt) bool { return slices.Contains(gone, a.op) && log.endsRun(i) }),
		[]int{0},
		log.around(func(i int, _ attempt) bool { return log.endsRun(i) }),
	)
	switch {
	case errors.Is(err, errCannotBisect):
		return bisection{allOrNothing: true}, nil
	case errors.Is(err, errTooManyUnknown):
	case err != nil || bad > all:
		return bisection{}, err
	case bad == 0:
		return bisection{needless: true}, nil
	case good < 0 || log.attempts[good].op == "":
	case alike(good, bad):
		return bisection{attempt: &log.attempts[good], step: s.between(made[good], made[bad])}, nil
	// A pattern may leave invalid IR, which later ones turn into valid IR that is wrong. Halfway through a conversion that is normal.
	case bad == good+1 || made[good+1].invalid && !log.converts:
		return bisection{attempt: log.outermost(good, made[good], made[good+1]), step: s.between(made[good], made[good+1])}, nil
	}
	return bisection{}, nil
}

// outermost returns an attempt, or the one that it is a part of. A conversion takes a pattern back unless
// it can convert all ops that this makes, so the last attempt on one of those seems to do the whole change.
// It returns nil if that pattern cannot be told.
func (l actionLog) outermost(place int, before, after ir) *attempt {
	gone := removed(before, after)
	isThere := strings.Contains(before.text, mlirtext.Quote(l.attempts[place].op))
	if isThere && (len(gone) == 0 || slices.Contains(gone, l.attempts[place].op) || !l.converts) {
		return &l.attempts[place]
	}
	for i := place - 1; i >= 0; i-- {
		if slices.Contains(gone, l.attempts[i].op) {
			return &l.attempts[i]
		}
	}
	return nil
}
