package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// slot is one position in a list that is passed along: an iter_arg, the result
// of an if, or an argument or result of a function or a block.
type slot struct {
	values  []*value // where it comes out
	sources []source // where it goes in
	standIn *value   // what could take the place of values, if anything
	dropped func()   // brings attributes up to date
}

// source is one operand of an op.
type source struct {
	op      *op
	operand int
}

// slotsOf describes what an op passes along, between its regions, its blocks or its callers and itself.
func slotsOf(o *op, calls func(function *op) []*op) []slot {
	var slots []slot
	if carried := about(o).carried; carried != nil {
		slots = carried(o)
	}
	if o.Name == "func.func" && !isDeclaration(o) {
		slots = functionSlots(o, calls(o))
	}
	for _, region := range o.Regions {
		slots = append(slots, blockSlots(region)...)
	}
	return slots
}

func functionSlots(function *op, calls []*op) []slot {
	if slices.ContainsFunc(calls, func(call *op) bool { return call.Name != "func.call" }) {
		return nil
	}
	dropped := func() {
		function.RemoveAttr("arg_attrs")
		function.RemoveAttr("res_attrs")
		refreshSignature(function)
	}
	var slots []slot
	for i, arg := range function.Regions[0].Blocks[0].Args {
		s := slot{values: []*value{arg}, dropped: dropped}
		for _, call := range calls {
			s.sources = append(s.sources, source{call, i})
		}
		slots = append(slots, s)
	}
	returns := returnsOf(function)
	for i := 0; len(returns) > 0 && i < len(returns[0].Operands); i++ {
		s := slot{dropped: dropped}
		for _, call := range calls {
			s.values = append(s.values, call.Results[i])
		}
		for _, exit := range returns {
			s.sources = append(s.sources, source{exit, i})
		}
		slots = append(slots, s)
	}
	return slots
}

func blockSlots(region *mlirtext.Region) []slot {
	var slots []slot
	edges := edgesInto(region)
	for _, b := range region.Blocks[min(1, len(region.Blocks)):] {
		if slices.ContainsFunc(edges[b], func(e edge) bool { return e.first < 0 }) {
			continue
		}
		for i, arg := range b.Args {
			s := slot{values: []*value{arg}}
			for _, e := range edges[b] {
				s.sources = append(s.sources, source{e.branch, e.first + i})
			}
			if len(s.sources) == 1 {
				s.standIn = s.sources[0].op.Operands[s.sources[0].operand]
			}
			slots = append(slots, s)
		}
	}
	return slots
}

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
		slots := slotsOf(o, calls)
		// From the back, so that the edits still mean the same when they are combined.
		for i, s := range slices.Backward(slots) {
			if o.Symbol() == p.entry && p.runs && len(s.values) == 0 {
				continue
			}
			e.restructure(o, fmt.Sprint(i, len(slots)), func(d *draft, o *op) bool {
				now := slotsOf(o, callsIn(d.Module))
				return i < len(now) && p.dropSlot(d, now[i], d.Users())
			})
		}
	}
}

func (p *program) dropSlot(d *draft, s slot, users map[*value][]*op) bool {
	used := slices.DeleteFunc(slices.Clone(s.values), func(v *value) bool { return len(users[v]) == 0 })
	if s.standIn == nil && slices.ContainsFunc(used, func(v *value) bool { return !hasConstants(v.Type) }) {
		return false
	}
	for _, v := range used {
		with, b := s.standIn, p.builder()
		if with == nil {
			if with = b.number(v.Type, 1); v.Def == nil && len(s.sources) == 1 {
				// An argument that is always the same constant keeps its value.
				if given := s.sources[0].op.Operands[s.sources[0].operand]; isConstant(given) && given.Type == v.Type {
					b.ops = []*op{given.Def.Clone(map[*value]*value{})}
					with = b.ops[0].Results[0]
				}
			}
		}
		b.insert(d, anchorOf(v))
		d.Replace(v, with)
	}
	for _, v := range s.values {
		isV := func(other *value) bool { return other == v }
		if v.Def != nil {
			v.Def.Results = slices.DeleteFunc(v.Def.Results, isV)
		} else {
			v.Owner.Args = slices.DeleteFunc(v.Owner.Args, isV)
		}
	}
	for _, from := range slices.Backward(s.sources) {
		removeOperand(from.op, from.operand)
	}
	if s.dropped != nil {
		s.dropped()
	}
	return true
}

// dropDeadSlots removes all that has no bearing on any effect, even if it feeds itself round a loop.
func (p *program) dropDeadSlots(d *draft) bool {
	d.Settle()
	live, changed := p.liveValues(d.Module), false
	for _, o := range slices.Collect(d.Ops()) {
		if len(o.Results) > 0 && !live.ops[o] {
			d.Erase(o)
			changed = true
		}
	}
	calls := callsIn(d.Module)
	for _, o := range slices.Collect(d.Ops()) {
		for i, s := range slices.Backward(slotsOf(o, calls)) {
			if len(s.values) > 0 && !slices.ContainsFunc(s.values, func(v *value) bool { return live.values[v] }) {
				changed = p.dropSlot(d, slotsOf(o, calls)[i], nil) || changed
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
	slotOf, passed := map[*value]slot{}, map[source]bool{}
	calls := callsIn(m)
	for o := range m.Ops() {
		for _, s := range slotsOf(o, calls) {
			for _, v := range s.values {
				slotOf[v] = s
			}
			for _, from := range s.sources {
				passed[from] = len(s.values) > 0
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
			if !passed[source{o, i}] {
				values = append(values, v)
			}
		}
		for b := range o.Blocks() {
			markOp(b.Last())
		}
		markOp(o.ParentOp())
	}
	for o := range m.Ops() {
		if is(o, effect) || len(o.Results) == 0 && !isTerminator(o) || is(o.ParentOp(), keepsBody) {
			markOp(o)
		}
	}
	for len(values) > 0 {
		v := values[len(values)-1]
		if values = values[:len(values)-1]; live.values[v] {
			continue
		}
		live.values[v] = true
		markOp(v.Def)
		values = append(values, slotOf[v].values...)
		for _, from := range slotOf[v].sources {
			values = append(values, from.op.Operands[from.operand])
		}
	}
	return live
}
