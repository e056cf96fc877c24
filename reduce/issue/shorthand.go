package issue

import (
	"path/filepath"
	"regexp"
	"strings"
)

var (
	windowsSeparator     = regexp.MustCompile(`\\([\w.])`)
	changeOfDirectory    = regexp.MustCompile(`^cd +[\w./~$-]+ *(&&|;) *`)
	placeholderDirectory = regexp.MustCompile(`<[\w-]+>/`)
	// placeholderFile would be two redirections to a shell, of which the second swallows the next word.
	placeholderFile = regexp.MustCompile(`([\s=])<([\w./-]+?)(?:\.mlir)?>(\s|$)`)
	// barePipeline is a pass pipeline without its quotes, as a stack dump prints it.
	barePipeline = regexp.MustCompile(`(\s--?pass-pipeline[= ])([\w.]+\([\w\s.,=(){}-]*\))`)
	flagWord     = regexp.MustCompile(`\s--?[a-z]+\b\S*`)
)

// nicknames maps what people call the commonest passes to their flags.
var nicknames = map[string]string{
	"canonicalizer": "canonicalize", "canonicalization": "canonicalize", "inliner": "inline",
}

// spellOut turns a command as it was written for a reader into one that a shell would take.
func spellOut(text string) string {
	text = changeOfDirectory.ReplaceAllString(windowsSeparator.ReplaceAllString(text, "/$1"), "")
	text = placeholderFile.ReplaceAllString(text, "$1$2.mlir$3")
	text = placeholderDirectory.ReplaceAllString(strings.ReplaceAll(text, "…", "..."), "/")
	if at := barePipeline.FindStringIndex(text); at != nil && !inQuotes(text[:at[0]]) {
		text = barePipeline.ReplaceAllString(text, "$1'$2'")
	}
	return flagWord.ReplaceAllStringFunc(text, func(flag string) string {
		if name, ok := nicknames[strings.TrimLeft(flag[1:], "-")]; ok {
			return " -" + name
		}
		return flag
	})
}

// WithOpt returns a report in whose commands mlir-opt stands for a downstream tool, which will take its place again.
func WithOpt(report, tool string) string {
	if tool == "" {
		return report
	}
	return regexp.MustCompile(`(?m)(^|[\s|/$%`+"`])"+regexp.QuoteMeta(filepath.Base(tool))+`(\s)`).ReplaceAllString(report,
		"${1}"+optName+"$2")
}
