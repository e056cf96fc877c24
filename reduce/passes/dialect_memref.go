package passes

var memrefOps = map[string]knowledge{
	"memref.alloc memref.alloca": {traits: allocates | positional, optional: []string{"alignment"}},
	"memref.get_global":          {traits: allocates | positional},
	"memref.global":              {constant: []string{"initial_value"}, optional: []string{"alignment", "constant"}},
	"memref.load":                {traits: loads},
	"memref.store":               {traits: stores, buffer: 1, writes: operandAt(1)},
	"memref.copy":                {traits: positional, writes: operandAt(1)},
	"memref.cast":                {traits: views | positional},
	"memref.dealloc":             {traits: positional},
	"memref.collapse_shape":      {traits: views, tie: untied, derive: deriveCollapse},
	"memref.subview memref.expand_shape memref.reinterpret_cast memref.view memref.transpose": {traits: views, tie: frozen},
	"memref.atomic_rmw":   {traits: effect, writes: operandAt(1)},
	"memref.alloca_scope": {traits: sequential, carried: branchSlots},
}
