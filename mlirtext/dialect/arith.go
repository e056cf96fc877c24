package dialect

import "fmt"

var arithOps = map[string]facts{
	"arith.* math.* index.* complex.*": {traits: positional, optional: []string{"fastmath", "overflowFlags"}},
	"arith.constant":                   {traits: positional, constant: []string{"value"}, shorten: shortenIndex},
	"index.constant":                   {traits: positional, constant: []string{"value"}},
	"arith.divsi arith.remsi arith.ceildivsi arith.floordivsi": {
		traits:  positional,
		nonzero: []int{1},
	},
	"arith.divui arith.remui arith.ceildivui index.divs index.divu index.rems index.remu": {
		traits:  positional,
		nonzero: []int{1},
	},
	"arith.sitofp arith.uitofp arith.fptosi arith.fptoui": {
		traits:   positional | RejectsIndex,
		optional: []string{"fastmath", "overflowFlags"},
	},
	"arith.extsi arith.extui arith.trunci arith.extf arith.truncf arith.index_cast arith.index_castui": {traits: positional | Converts},
}

func shortenIndex(o *op, from, to int) {
	if o.Attr("value") == fmt.Sprint(from, " : index") {
		o.SetAttr("value", fmt.Sprint(to, " : index"))
	}
}
