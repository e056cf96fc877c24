package passes

import "slices"

var funcOps = map[string]knowledge{
	"func.func": {optional: []string{"arg_attrs", "res_attrs"}},
	"func.call": {traits: effect | widthFree, writes: func(o *op) []*value {
		// An unranked memref is on its way to the runner, which only prints it.
		return slices.DeleteFunc(slices.Clone(o.Operands), func(v *value) bool {
			shape, _ := v.Type.Shaped()
			return shape.Unranked
		})
	}},
	"func.return":                  {traits: widthFree},
	"func.call_indirect llvm.call": {traits: effect},
}
