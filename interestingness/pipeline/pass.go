package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// Pass is a pass, or a named pipeline, with its options.
type Pass struct {
	Name, Options string
	// Anchors is the path of ops on which a pass from -pass-pipeline runs,
	// outermost first. It is empty for a flag, which mlir-opt nests by itself.
	Anchors []string
}

// ModuleAnchor is the outermost anchor of most pipelines.
const ModuleAnchor = "builtin.module"

// String returns the pass as a flag, without the shell's quotes.
func (p Pass) String() string {
	if p.Options == "" {
		return "-" + p.Name
	}
	return "-" + p.Name + "=" + p.Options
}

// Same reports whether two passes have the same name and options, however they are nested.
func (p Pass) Same(other Pass) bool { return p.Name == other.Name && p.Options == other.Options }

// IsForTests reports whether a pass is one of upstream's test passes, by its name.
func (p Pass) IsForTests() bool { return strings.Contains("-"+p.Name+"-", "-test-") }

func (p Pass) isFlag() bool { return len(p.Anchors) == 0 }

// Anchored returns the pass as it stands in a pipeline. A flag is taken to run on the module.
func (p Pass) Anchored() Pass {
	if p.isFlag() {
		p.Anchors = []string{ModuleAnchor}
	}
	return p
}

// OnFunctions returns the pass nested so that it runs on each function.
func (p Pass) OnFunctions() Pass {
	p.Anchors = []string{ModuleAnchor, "func.func"}
	return p
}

// ParsePipeline reads the value of -pass-pipeline.
func ParsePipeline(text string) ([]Pass, error) {
	passes, err := parseNest(text, nil)
	if err == nil && slices.ContainsFunc(passes, Pass.isFlag) {
		err = fmt.Errorf("the pass pipeline %q needs an anchor, such as builtin.module(...)", text)
	}
	return passes, err
}

func parseNest(text string, anchors []string) ([]Pass, error) {
	const deepest = 32
	var passes []Pass
	for _, item := range mlirtext.Split(text) {
		open := strings.IndexAny(item, "({")
		if open < 0 {
			passes = append(passes, Pass{Name: item, Anchors: anchors})
			continue
		}
		name, brackets := strings.TrimSpace(item[:open]), string([]byte{item[open], item[len(item)-1]})
		switch {
		case brackets == "{}":
			passes = append(passes, Pass{name, strings.TrimSpace(item[open+1 : len(item)-1]), anchors})
		case brackets == "()" && len(anchors) < deepest:
			nested, err := parseNest(item[open+1:len(item)-1], append(slices.Clip(anchors), name))
			if err != nil {
				return nil, err
			}
			passes = append(passes, nested...)
		default:
			return nil, fmt.Errorf("cannot read %.80q in a pass pipeline", item)
		}
	}
	return passes, nil
}

// PassesText prints anchored passes, leaving out their first depth anchors.
func PassesText(passes []Pass, depth int) string {
	var items []string
	for len(passes) > 0 {
		first, count := passes[0], 1
		switch {
		case len(first.Anchors) > depth:
			for count < len(passes) && len(passes[count].Anchors) > depth && passes[count].Anchors[depth] == first.Anchors[depth] {
				count++
			}
			items = append(items, first.Anchors[depth]+"("+PassesText(passes[:count], depth+1)+")")
		case first.Options != "":
			items = append(items, first.Name+"{"+first.Options+"}")
		default:
			items = append(items, first.Name)
		}
		passes = passes[count:]
	}
	return strings.Join(items, ",")
}

// Difference returns how many passes two lists share at the start, and how many more at the end.
func Difference(a, b []Pass) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix].Same(b[prefix]) {
		prefix++
	}
	for prefix+suffix < shorter && a[len(a)-1-suffix].Same(b[len(b)-1-suffix]) {
		suffix++
	}
	return prefix, suffix
}

// Extra returns the places of the passes in a that are left over when it is aligned with b.
func Extra(a, b []Pass) []int {
	// common[i][j] is the length of the longest common subsequence of a[i:] and b[j:].
	common := make([][]int, len(a)+1)
	for i := len(a); i >= 0; i-- {
		common[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if a[i].Same(b[j]) {
				common[i][j] = common[i+1][j+1] + 1
			} else {
				common[i][j] = max(common[i+1][j], common[i][j+1])
			}
		}
	}
	var extra []int
	for i, j := 0, 0; i < len(a); {
		switch {
		case j < len(b) && a[i].Same(b[j]):
			i, j = i+1, j+1
		case j < len(b) && common[i][j+1] > common[i+1][j]:
			j++
		default:
			extra = append(extra, i)
			i++
		}
	}
	return extra
}
