package passes

var arithOps = map[string]knowledge{
	"arith.* math.* index.* complex.*": {traits: positional, optional: []string{"fastmath", "overflowFlags"}},
	"arith.constant index.constant":    {traits: positional, constant: []string{"value"}},
	"arith.divsi arith.divui arith.remsi arith.remui arith.ceildivsi arith.ceildivui arith.floordivsi " +
		"index.divs index.divu index.rems index.remu": {traits: positional, nonzero: []int{1}},
	"arith.extsi arith.extui arith.trunci arith.extf arith.truncf arith.index_cast arith.index_castui": {traits: positional | converts},
}
