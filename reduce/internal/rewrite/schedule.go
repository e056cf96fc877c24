package rewrite

import (
	"context"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// inSchedule finds the op of a transform schedule that does the harm, by carrying out only the first so many.
func (s step) inSchedule(ctx context.Context) (Rewrite, bool, error) {
	m := s.before.module()
	if m == nil || !strings.Contains(s.stage.Passes[0].Name, "transform") || dialect.Schedule(m) == nil {
		return Rewrite{}, false, nil
	}
	ops := dialect.Schedule(m).Ops
	all := len(ops) - 1 // the terminator stays
	made := map[int]ir{all: s.after}
	good, bad, err := minimize.Boundary(-1, all, func(count int) (answer minimize.Answer, err error) {
		cut := m.Clone()
		schedule := dialect.Schedule(cut)
		schedule.Ops = slices.Delete(schedule.Ops, count, all)
		made[count], answer, err = s.try(ctx, cut.String())
		return answer, err
	})
	if err != nil || good < 0 || bad != good+1 {
		return Rewrite{}, false, err
	}
	r := s.between(withoutSchedule(made[good]), withoutSchedule(made[bad])).whole()
	r.Op, r.Scheduled = ops[good].Name, true
	return r, true, nil
}

func withoutSchedule(i ir) ir {
	m := i.module()
	if m == nil {
		return i
	}
	for _, op := range slices.Collect(m.Ops()) {
		op.Parent.Ops = slices.DeleteFunc(op.Parent.Ops, func(op *mlirtext.Op) bool { return op.Dialect() == "transform" })
	}
	return ir{text: m.String(), invalid: i.invalid}
}
