package filecheck

import (
	"regexp"
	"strings"
)

// Accepts reports whether FileCheck would pass some IR. It knows only the directives that this package writes.
func Accepts(directives []Directive, ir string) bool {
	variables := map[string]string{}
	var forbidden []Directive
	// Invariant: the directives so far have matched up to done. A run of CHECK-DAG starts its searches at from.
	from, done := 0, 0
	clean := func(stretch string) bool {
		for _, d := range forbidden {
			if d.find(stretch, variables) != nil {
				return false
			}
		}
		return true
	}
	for _, d := range directives {
		if d.Kind == Not {
			forbidden = append(forbidden, d)
			continue
		}
		if d.Kind != DAG {
			from = done
		}
		at := d.find(ir[from:], variables)
		if at == nil || !clean(ir[from:from+at[0]]) {
			return false
		}
		if skipped := strings.Count(ir[from:from+at[0]], "\n"); d.Kind == Same && skipped != 0 || d.Kind == Next && skipped != 1 {
			return false
		}
		done, forbidden = max(done, from+at[1]), nil
		if d.Kind != DAG {
			from = done
		}
	}
	return clean(ir[done:])
}

// find returns where a directive first matches, or nil, and sets the variables that it defines.
func (d Directive) find(text string, variables map[string]string) []int {
	var pattern strings.Builder
	var defined []string
	for _, p := range d.parts {
		switch {
		case p.regex != "":
			pattern.WriteString(p.regex)
		case p.defines != "":
			pattern.WriteString("(" + anything + ")")
			defined = append(defined, p.defines)
		default:
			pattern.WriteString(regexp.QuoteMeta(p.literal + variables[p.uses]))
		}
	}
	match := regexp.MustCompile(pattern.String()).FindStringSubmatchIndex(text)
	for i := 0; match != nil && i < len(defined); i++ {
		variables[defined[i]] = text[match[2*i+2]:match[2*i+3]]
	}
	return match
}
