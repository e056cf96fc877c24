package scan

import (
	"regexp"
	"strings"
)

// This file chooses a few values for the options of a pass.

// option is one of a pass, with the values that are worth a try.
type option struct {
	name   string
	values []string
}

var (
	listedOption = regexp.MustCompile(`^ {8}--([\w-]+)(?:=<(\w+)>)? +- `)
	listedValue  = regexp.MustCompile(`^ +=([\w.-]+) +- `)

	// countWord marks a number for which any small value makes sense.
	countWord = regexp.MustCompile(`(^|-)(sizes?|factors?|threshold|rank|nested|reps|workers|vl)(-|$)`)
	// permissiveWord marks an option that is for debugging, picks a target, or lets a pass change what a program means.
	permissiveWord = regexp.MustCompile(`(^|-)(test|debug|dump|print|analysis|check|checks|error|rollback|` +
		`api|runtime|target|device|arm|amx|x86vector|gpu|nvgpu|vla|` +
		`unsafe|assume|ignore|force|fast|approximate|reassociate|saturate|range|alignment|32|32bit|64bit|index32|emulate|bare)(-|$)`)
)

// withOptionLine adds what one line of the help says of a pass's options.
func withOptionLine(options []option, line string) []option {
	if match := listedValue.FindStringSubmatch(line); match != nil && len(options) > 0 {
		last := &options[len(options)-1]
		last.values = append(last.values, match[1])
	}
	match := listedOption.FindStringSubmatch(line)
	if match == nil {
		return options
	}
	o := option{name: match[1]}
	switch match[2] {
	case "": // the help does not say which is the default
		o.values = []string{"true", "false"}
	case "int", "uint", "long", "ulong":
		if countWord.MatchString(o.name) {
			o.values = []string{"2", "3", "4"}
		}
	}
	return append(options, o)
}

// settingsOf returns each option with each of its values, as in tile-size=4.
func settingsOf(options []option) (settings []string) {
	for _, o := range options {
		for _, value := range o.values {
			if !permissiveWord.MatchString(o.name) && !permissiveWord.MatchString(value) {
				settings = append(settings, o.name+"="+value)
			}
		}
	}
	return settings
}

var optionValue = regexp.MustCompile(`=[^ ]*`)

// passAndOptionNames spells a flag so that two values of one option come out the same.
func passAndOptionNames(flag string) string {
	pass, options, _ := strings.Cut(flag, "=")
	return pass + " " + optionValue.ReplaceAllString(options, "")
}
