package dialect

var cfOps = map[string]facts{
	"cf.br":      {successorOperands: allOperands},
	"cf.cond_br": {successorOperands: segmentAfterCondition},
}

func allOperands(*op, int) int { return 0 }

func segmentAfterCondition(branch *op, successor int) int {
	_, first := segment(branch, 1+successor)
	return first
}
