package rewrite

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// A shielded op has a name that no pass knows, so that nothing rewrites, moves or folds it. The name holds its number and its real name.
var shieldedName = regexp.MustCompile(`"mlir_reduce_diff\.(\d+)\.`)

const allowShields = "--allow-unregistered-dialect"

// shieldable returns the ops that a pass may get wrong, each before those nested in it.
func shieldable(m *mlirtext.Module) []*mlirtext.Op {
	return slices.DeleteFunc(slices.Collect(m.Ops()), func(op *mlirtext.Op) bool {
		return dialect.Boilerplate(op.Name) || op.Symbol() != "" || dialect.IsTerminator(op)
	})
}

// shielded returns a program in which some of those ops cannot be rewritten.
func shielded(m *mlirtext.Module, isHidden func(number int, op *mlirtext.Op) bool) ir {
	m = m.Clone()
	done := map[*mlirtext.Op]bool{}
	for number, op := range shieldable(m) {
		if done[op] || !isHidden(number, op) {
			continue
		}
		for inner := range op.Walk() { // these may need their parent to be what it was
			done[inner] = true
			inner.Name = fmt.Sprintf("mlir_reduce_diff.%d.%s", number, inner.Name)
		}
	}
	return ir{text: m.String()}
}

// unshielded returns IR with the real names of the ops whose number is wanted.
func unshielded(i ir, wanted func(number int) bool) ir {
	i.text = shieldedName.ReplaceAllStringFunc(i.text, func(prefix string) string {
		if number, _ := strconv.Atoi(shieldedName.FindStringSubmatch(prefix)[1]); wanted(number) {
			return `"`
		}
		return prefix
	})
	return i
}

func everyOp(int) bool { return true }

// opStep is what a pass does to one op.
type opStep struct {
	step
	op   string // empty if none could be singled out
	open ir     // the IR before, with only the later ops shielded
}

// firstOp finds the first op that the pass must be able to see to do its harm.
func (s step) firstOp(ctx context.Context, options ...string) (opStep, error) {
	m := s.before.module()
	if m == nil {
		return opStep{}, nil
	}
	ops := shieldable(m)
	made := map[int]ir{len(ops): s.after}
	var hints []int
	gone := removed(s.before, s.after)
	for i, op := range ops {
		if s.like == nil && slices.Contains(gone, op.Name) || s.like != nil && op.Name == s.like.Op {
			hints = append(hints, i, i+1)
		}
	}
	good, bad, err := minimize.Boundary(-1, len(ops), func(open int) (answer minimize.Answer, err error) {
		program := shielded(m, func(number int, _ *mlirtext.Op) bool { return number >= open })
		made[open], err = s.run(ctx, program.text, []pipeline.Stage{s.stage}, append(slices.Clip(options), allowShields)...)
		if err != nil {
			return minimize.Unknown, err
		}
		if answer, err = s.judge(ctx, unshielded(made[open], everyOp)); err == nil && made[open].text == "" && answer == minimize.Unknown {
			err = errCannotBisect
		}
		return answer, err
	}, hints)
	if err != nil || good < 0 || bad != good+1 {
		return opStep{}, unlessCannotBisect(err)
	}
	return opStep{
		step: s.between(unshielded(made[good], everyOp), unshielded(made[bad], everyOp)),
		op:   ops[good].Name,
		open: unshielded(made[good], func(number int) bool { return number == good }),
	}, nil
}

// foldsLike reports whether the harm is done by the folder that the step is to be like, and by nothing else.
// That takes two runs, where finding the very op takes one for each halving of a large program.
func (s step) foldsLike(ctx context.Context) (Rewrite, bool, error) {
	if s.like == nil || s.like.Kind != Fold {
		return Rewrite{}, false, nil
	}
	m := s.before.module()
	if m == nil {
		return Rewrite{}, false, nil
	}
	isLike := func(op *mlirtext.Op) bool { return op.Name == s.like.Op }
	without := shielded(m, func(_ int, op *mlirtext.Op) bool { return isLike(op) })
	made, err := s.run(ctx, without.text, []pipeline.Stage{s.stage}, allowShields)
	if err != nil {
		return Rewrite{}, false, err
	}
	made = unshielded(made, everyOp)
	if answer, err := s.judge(ctx, made); err != nil || answer != minimize.Good {
		return Rewrite{}, false, err
	}
	if m = made.module(); m == nil {
		return Rewrite{}, false, nil
	}
	alone := shielded(m, func(_ int, op *mlirtext.Op) bool { return !slices.ContainsFunc(slices.Collect(op.Walk()), isLike) })
	return opStep{step: s.between(made, s.after), op: s.like.Op, open: alone}.fold(ctx)
}

const addedUse = "mlir_reduce_diff.use"

var addedUseLine = regexp.MustCompile(`(?m)^ *"` + regexp.QuoteMeta(addedUse) + `".*\n`)

// fold reports whether folding alone does the harm to the op.
func (s opStep) fold(ctx context.Context) (Rewrite, bool, error) {
	m := s.open.module()
	if m == nil {
		return Rewrite{}, false, nil
	}
	// An op that has no use would be erased before it is folded.
	users := m.Users()
	for _, op := range shieldable(m) {
		if op.Name == s.op && len(op.Results) > 0 && len(users[op.Results[0]]) == 0 {
			op.Parent.Insert(slices.Index(op.Parent.Ops, op)+1, mlirtext.NewOp(addedUse, op.Results))
		}
	}
	folder := with(s.stage, pipeline.Pass{Name: "canonicalize"})
	made, err := s.run(ctx, m.String(), []pipeline.Stage{folder}, onlyAttempts(0), allowShields)
	if err != nil {
		return Rewrite{}, false, err
	}
	made = unshielded(made, everyOp)
	made.text = addedUseLine.ReplaceAllString(made.text, "")
	answer, err := s.judge(ctx, made)
	r := s.whole()
	if made.text != "" {
		r.after = made // which has nothing else that the pass does
	}
	r.Kind, r.Op = Fold, s.op
	return r, answer == minimize.Bad, err
}
