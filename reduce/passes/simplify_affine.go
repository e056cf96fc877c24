package passes

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var affineNumber = regexp.MustCompile(`\b\d+\b`)

// simplifyAffine makes the indices of affine ops plainer, and their loops shorter.
func simplifyAffine(p *program, e *edits) {
	for o := range p.editable() {
		if o.Name == "affine.for" {
			simplifyBounds(e, o)
		}
		if o.Name == "linalg.generic" {
			e.restructure(o, "identity", useIdentityMaps)
		}
		m, ok := parseAffineMap(o.Attr("map"))
		if !ok || !is(o, affineMap) {
			continue
		}
		e.restructure(o, "fold", func(_ *draft, o *op) bool { return foldAffineOperands([]*op{o}) })
		for i, result := range m.results {
			for _, simpler := range simplerExpressions(result) {
				e.restructure(o, fmt.Sprint(i, " ", result, " ", simpler), func(_ *draft, o *op) bool {
					now, _ := parseAffineMap(o.Attr("map"))
					if now.dims != m.dims || len(now.results) != len(m.results) || now.results[i] != result {
						return false
					}
					now.results[i] = simpler
					setAffineMap(o, now)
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
	lower, okLower := constantBound(loop, "lowerBoundMap")
	upper, okUpper := constantBound(loop, "upperBoundMap")
	if !okLower || !okUpper {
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
			if o.Attr("lowerBoundMap") != loop.Attr("lowerBoundMap") || o.Attr("upperBoundMap") != loop.Attr("upperBoundMap") {
				return false
			}
			setConstantBound(o, "lowerBoundMap", b[0])
			setConstantBound(o, "upperBoundMap", b[1])
			return true
		})
	}
}

// setAffineMap gives an op a new map, and drops the operands that it does not use.
func setAffineMap(o *op, m affineMapOf) {
	first := len(o.Operands) - m.dims - m.symbols
	operands := o.Operands[first:]
	used := affineVariable.FindAllString(strings.Join(m.results, " "), -1)
	kept, renamed := slices.Clone(o.Operands[:first]), map[string]string{}
	var next affineMapOf
	for i, name := range slices.Concat(variables("d", m.dims), variables("s", m.symbols)) {
		if !slices.Contains(used, name) {
			continue
		}
		count := &next.symbols
		if i < m.dims {
			count = &next.dims
		}
		renamed[name], kept = name[:1]+strconv.Itoa(*count), append(kept, operands[i])
		*count++
	}
	for _, result := range m.results {
		next.results = append(next.results, affineVariable.ReplaceAllStringFunc(result, func(name string) string { return renamed[name] }))
	}
	o.Operands = kept
	o.SetAttr("map", next.String())
}

// foldAffineOperands moves constant operands into the maps of some ops and of those nested in them.
func foldAffineOperands(ops []*op) (changed bool) {
	for _, outer := range ops {
		for o := range outer.Walk() {
			m, ok := parseAffineMap(o.Attr("map"))
			if !ok || !is(o, affineMap) {
				continue
			}
			before := o.Attr("map")
			names := slices.Concat(variables("d", m.dims), variables("s", m.symbols))
			operands := o.Operands[len(o.Operands)-len(names):]
			for i, result := range m.results {
				m.results[i] = evaluated(affineVariable.ReplaceAllStringFunc(result, func(name string) string {
					if n, ok := intsOf(operands[slices.Index(names, name)]); ok && n[0] >= 0 {
						return strconv.Itoa(n[0])
					}
					return name
				}))
			}
			setAffineMap(o, m)
			changed = changed || o.Attr("map") != before
		}
	}
	return changed
}

// evaluated returns the value of an expression without variables, and any other as it is.
func evaluated(expression string) string {
	if r := rangeOf(expression, nil); r.bounded() && r.low == r.high {
		return strconv.Itoa(int(r.low))
	}
	return expression
}

// useIdentityMaps undoes the transposition in a linalg.generic whose operands all have one shape.
func useIdentityMaps(_ *draft, o *op) bool {
	maps := indexingMaps(o)
	first, _ := o.Operands[0].Type.Shaped()
	for i, m := range maps {
		if shape, _ := o.Operands[i].Type.Shaped(); !slices.Equal(shape.Dims, first.Dims) || len(shape.Dims) != m.dims {
			return false
		}
	}
	if !slices.ContainsFunc(maps, func(m affineMapOf) bool { return !isIdentity(m) }) {
		return false
	}
	for i, m := range maps {
		maps[i].results = variables("d", m.dims)
	}
	setIndexingMaps(o, maps)
	return true
}
