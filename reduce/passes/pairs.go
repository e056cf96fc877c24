package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// pairs has edits that do away with a constant, and only work together with one that gains nothing by itself.
func pairs(p *program, e *edits) {
	if !p.generic || len(p.ops) > tinyProgram || slices.ContainsFunc(p.ops, holdsLargeConstant) {
		return
	}
	for v := range p.usedValues() {
		if _, scalar := v.Type.Scalar(); scalar && isConstant(v) && !p.isParameter(v) {
			p.countInstead(e, v)
			p.reuseOnceFilled(e, v)
		}
	}
}

// countInstead makes the data indices, so that an induction variable can take the place of a constant.
func (p *program) countInstead(e *edits, constant *value) {
	if scalar, _ := constant.Type.Scalar(); scalar.Float || constant.Type == "index" || constant.Type == "i1" {
		return
	}
	for counter := range p.users[constant][0].Scope() {
		if counter.Type != "index" || counter.Def != nil {
			continue
		}
		for _, fill := range p.fillings() {
			e.add(fmt.Sprint(constant.ID, " ", counter.ID, " ", fill.key), func(d *draft) bool {
				if !reaches(d, counter, constant) || !retype(d, constant.Type, "index") {
					return false
				}
				fill.apply(d)
				return replace(d, d.Value(constant), d.Value(counter))
			})
		}
	}
}

// reuseOnceFilled lets another value take the place of a constant. That mostly hides a bug while the data is all zeros.
func (p *program) reuseOnceFilled(e *edits, constant *value) {
	for _, fill := range p.fillings()[1:] {
		for _, other := range p.alternatives(constant) {
			e.add(fmt.Sprint(constant.ID, " as ", other.ID), func(d *draft) bool {
				if !reaches(d, other, constant) {
					return false
				}
				fill.apply(d)
				return reuse(d, constant, other)
			})
		}
	}
}

func isAllZeros(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b != 0 })
}

// filling is a change to the data that a program starts from.
type filling struct {
	key   string
	apply func(*draft)
}

// fillings returns the one that changes nothing, and one that puts a number which is no index in all globals that hold only zeros.
func (p *program) fillings() []filling {
	const unlikeAnIndex = 7
	list := []filling{{"as it is", func(*draft) {}}}
	zeroed := slices.DeleteFunc(slices.Clone(p.ops), func(o *op) bool {
		c, err := mlirtext.ParseConstant(o.Attr(dialect.ConstantAttr(o)))
		return o.Symbol() == "" || err != nil || !isAllZeros(c.Data)
	})
	if len(zeroed) == 0 {
		return list
	}
	return append(list, filling{"filled", func(d *draft) {
		for _, original := range zeroed {
			if global := d.Op(original); global != nil {
				c, _ := mlirtext.ParseConstant(global.Attr(dialect.ConstantAttr(global)))
				scalar, _ := c.Type.Element().Scalar()
				global.SetAttr(dialect.ConstantAttr(global), mlirtext.Constant{Type: c.Type, Data: scalar.FromInt(unlikeAnIndex)}.String())
			}
		}
	}})
}
