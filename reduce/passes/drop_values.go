package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// callsIn returns a function that lists the ops which refer to a function.
func callsIn(m *mlirtext.Module) func(*op) []*op {
	var calls map[string][]*op
	return func(function *op) []*op {
		if calls == nil {
			calls = map[string][]*op{}
			for o := range m.Ops() {
				for name := range o.References() {
					calls[name] = append(calls[name], o)
				}
			}
		}
		return calls[function.Symbol()]
	}
}

// dropValues drops slots. What still uses their values gets the stand-in, or a constant.
func dropValues(p *program, e *edits) {
	if !p.generic {
		return
	}
	e.add("dead", func(d *draft) bool { return p.dropDeadSlots(d) })
	calls := callsIn(p.Module)
	for _, o := range p.ops {
		slots := dialect.Slots(o, calls)
		// From the back, so that the edits still mean the same when they are combined.
		for i, s := range slices.Backward(slots) {
			if o.Symbol() == p.entry && p.runs && len(s.Values) == 0 {
				continue
			}
			e.restructure(o, fmt.Sprint(i, len(slots)), func(d *draft, o *op) bool {
				now := dialect.Slots(o, callsIn(d.Module))
				return i < len(now) && p.dropSlot(d, now[i], d.Users())
			})
		}
	}
}

func (p *program) dropSlot(d *draft, s dialect.Slot, users map[*value][]*op) bool {
	used := slices.DeleteFunc(slices.Clone(s.Values), func(v *value) bool { return len(users[v]) == 0 })
	if s.StandIn == nil && slices.ContainsFunc(used, func(v *value) bool { return !hasConstants(v.Type) }) {
		return false
	}
	for _, v := range used {
		with, b := s.StandIn, p.builder()
		if with == nil {
			with = b.number(v.Type, 1)
			if v.Def == nil && len(s.Sources) == 1 {
				// An argument that is always the same constant keeps its value.
				if given := s.Sources[0].Op.Operands[s.Sources[0].Index]; isConstant(given) && given.Type == v.Type {
					b.ops = []*op{given.Def.Clone(map[*value]*value{})}
					with = b.ops[0].Results[0]
				}
			}
		}
		b.insert(d, anchorOf(v))
		d.Replace(v, with)
	}
	s.Remove()
	return true
}

// dropDeadSlots removes all that has no bearing on any effect, even if it feeds itself round a loop.
func (p *program) dropDeadSlots(d *draft) bool {
	d.Flush()
	live, changed := p.liveValues(d.Module), false
	for _, o := range slices.Collect(d.Ops()) {
		if len(o.Results) > 0 && !live.ops[o] {
			d.Erase(o)
			changed = true
		}
	}
	calls := callsIn(d.Module)
	for _, o := range slices.Collect(d.Ops()) {
		for i, s := range slices.Backward(dialect.Slots(o, calls)) {
			if len(s.Values) > 0 && !slices.ContainsFunc(s.Values, func(v *value) bool { return live.values[v] }) {
				changed = p.dropSlot(d, dialect.Slots(o, calls)[i], nil) || changed
			}
		}
	}
	return changed
}

type liveness struct {
	ops    map[*op]bool
	values map[*value]bool
}

func (p *program) liveValues(m *mlirtext.Module) liveness {
	live := liveness{map[*op]bool{}, map[*value]bool{}}
	slotOf, passed := map[*value]dialect.Slot{}, map[dialect.Operand]bool{}
	calls := callsIn(m)
	for o := range m.Ops() {
		for _, s := range dialect.Slots(o, calls) {
			for _, v := range s.Values {
				slotOf[v] = s
			}
			for _, from := range s.Sources {
				passed[from] = len(s.Values) > 0
			}
		}
	}
	var values []*value
	var markOp func(o *op)
	markOp = func(o *op) {
		if o == nil || live.ops[o] {
			return
		}
		live.ops[o] = true
		for i, v := range o.Operands {
			if !passed[dialect.Operand{Op: o, Index: i}] {
				values = append(values, v)
			}
		}
		for b := range o.Blocks() {
			markOp(b.Last())
		}
		markOp(o.ParentOp())
	}
	for o := range m.Ops() {
		if dialect.Is(o, dialect.Effect) || len(o.Results) == 0 && !dialect.IsTerminator(o) ||
			dialect.Is(o.ParentOp(), dialect.ImpliedBody) {
			markOp(o)
		}
	}
	for len(values) > 0 {
		v := values[len(values)-1]
		values = values[:len(values)-1]
		if live.values[v] {
			continue
		}
		live.values[v] = true
		markOp(v.Def)
		values = append(values, slotOf[v].Values...)
		for _, from := range slotOf[v].Sources {
			values = append(values, from.Op.Operands[from.Index])
		}
	}
	return live
}
