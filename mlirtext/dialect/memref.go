package dialect

var memrefOps = map[string]facts{
	"memref.alloc memref.alloca": {traits: Allocates | positional, optional: []string{"alignment"}},
	"memref.get_global":          {traits: ReadsGlobal | Allocates | positional},
	"memref.global":              {traits: global, constant: []string{"initial_value"}, optional: []string{"alignment", "constant"}},
	"memref.load":                {traits: Loads, affineForm: "affine.load"},
	"memref.store":               {traits: Stores, buffer: 1, writes: operandAt(1), affineForm: "affine.store"},
	"memref.copy":                {traits: positional, writes: operandAt(1)},
	"memref.cast":                {traits: Views | positional},
	"memref.dealloc":             {traits: Frees | positional},
	"memref.collapse_shape":      {traits: Views, tie: untied, derive: deriveCollapse, dropDim: dropRegrouped},
	"memref.subview memref.expand_shape memref.reinterpret_cast memref.view memref.transpose": {traits: Views, tie: frozen},
	"memref.atomic_rmw":   {traits: Effect, writes: operandAt(1)},
	"memref.alloca_scope": {traits: Sequential, carried: branchSlots},
}
