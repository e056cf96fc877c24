package dialect

var llvmOps = map[string]facts{
	"llvm.call":    {traits: Effect},
	"llvm.br":      {successorOperands: allOperands},
	"llvm.cond_br": {successorOperands: segmentAfterCondition},
	"llvm.sitofp llvm.uitofp llvm.intr.vp.sitofp llvm.intr.vp.uitofp": {traits: RejectsIndex},
}
