package dialect

// firOps has Flang's dialects, FIR and HLFIR.
var firOps = map[string]facts{
	"fir.alloca fir.allocmem": {traits: Allocates},
	"fir.freemem":             {traits: Frees},
	"fir.declare hlfir.declare fir.convert fir.embox fir.rebox fir.box_addr fir.coordinate_of fir.array_coor " +
		"hlfir.designate": {traits: Views},
	"fir.store hlfir.assign": {writes: operandAt(1)},
	"fir.call fir.dispatch":  {traits: Effect},
}
