package passes

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext/dialect"
)

var (
	affineNumber   = regexp.MustCompile(`\b\d+\b`)
	affineVariable = regexp.MustCompile(`\b[ds]\d+\b`)
)

// simplifyAffine makes the indices of affine ops plainer, and their loops shorter.
func simplifyAffine(p *program, e *edits) {
	for o := range p.editable() {
		simplifyBounds(e, o)
		if dialect.Is(o, dialect.Structured) {
			e.restructure(o, "identity", func(_ *draft, o *op) bool { return dialect.UseIdentityMaps(o) })
		}
		m, ok := dialect.MapOf(o)
		if !ok {
			continue
		}
		e.restructure(o, "fold", func(_ *draft, o *op) bool { return dialect.FoldMapOperands(o) })
		for i, result := range m.Results {
			for _, simpler := range simplerExpressions(result) {
				e.restructure(o, fmt.Sprint(i, " ", result, " ", simpler), func(_ *draft, o *op) bool {
					now, _ := dialect.MapOf(o)
					if now.Dims != m.Dims || len(now.Results) != len(m.Results) || now.Results[i] != result {
						return false
					}
					now.Results[i] = simpler
					dialect.SetMap(o, now)
					return true
				})
			}
		}
	}
}

func simplerExpressions(expression string) []string {
	simpler := append([]string{"0"}, affineVariable.FindAllString(expression, -1)...)
	for _, span := range affineNumber.FindAllStringIndex(expression, -1) {
		n, _ := strconv.ParseFloat(expression[span[0]:span[1]], 64)
		before := expression[:span[0]]
		divides := strings.HasSuffix(before, "mod ") || strings.HasSuffix(before, "div ")
		for _, smaller := range simplerNumbers(n) {
			if smaller > 0 || !divides {
				simpler = append(simpler, fmt.Sprintf("%s%d%s", before, int(smaller), expression[span[1]:]))
			}
		}
	}
	return slices.DeleteFunc(simpler, func(s string) bool { return s == expression })
}

func simplifyBounds(e *edits, loop *op) {
	lower, upper, ok := dialect.LoopBounds(loop)
	if !ok {
		return
	}
	bounds := [][2]int{{lower, lower + 1}, {0, max(upper-lower, 0)}}
	for _, n := range simplerNumbers(float64(upper)) {
		bounds = append(bounds, [2]int{lower, int(n)})
	}
	for _, n := range simplerNumbers(float64(lower)) {
		bounds = append(bounds, [2]int{int(n), upper})
	}
	for _, b := range bounds {
		e.onOp(loop, fmt.Sprint(b), func(_ *draft, o *op) bool {
			if lowerNow, upperNow, _ := dialect.LoopBounds(o); lowerNow != lower || upperNow != upper {
				return false
			}
			dialect.SetLoopBounds(o, b[0], b[1])
			return true
		})
	}
}

// foldAffineOperands moves constant operands into the maps of some ops and of those nested in them.
func foldAffineOperands(ops []*op) {
	for _, outer := range ops {
		for o := range outer.Walk() {
			dialect.FoldMapOperands(o)
		}
	}
}
