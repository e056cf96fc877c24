package issue

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

var (
	flagInText = regexp.MustCompile("(?:^|[\\s`(\"'*\\]])--?([a-z][a-z0-9]+(?:-[a-z0-9]+)*)")
	// A word without dashes in front is taken for a pass where the text calls it one.
	calledAPass = regexp.MustCompile("(" + passWord + ")[`*]* ?[Pp]ass\\b|\\b[Pp]ass [`*]*(" + passWord + ")")
	nicknamed   = regexp.MustCompile(`(?i)\b(?:canonicaliz(?:er|ation)|inliner)\b`)
	hyphenated  = regexp.MustCompile(`^[a-z][a-z0-9]*(?:-[a-z0-9]+)+$`)
	passInTitle = regexp.MustCompile(`\b(?:[a-z][a-z0-9]*(?:-[a-z0-9]+)+|canonicalize|cse|sccp|mem2reg|sroa|sparsifier)\b`)
	wordStart   = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// passWord matches a word that is hardly plain English: some-pass, SomePass, or any in inline code.
const passWord = `\b[a-z][a-z0-9]*(?:-[a-z0-9]+)+|\b(?:[A-Z][a-z0-9]+){2,}?|\x60[a-z][a-z0-9]+\x60`

// quotedFlags returns the flags that stand in inline code, as they are written.
func (d document) quotedFlags() []string {
	return slices.DeleteFunc(slices.Clone(d.mentions), func(mention string) bool {
		return !strings.HasPrefix(mention, "-") || !flagInText.MatchString(mention) || notANumber.MatchString(mention)
	})
}

// guessedFlags returns the words of the prose that may name a pass, as flags, the likeliest first.
func (d document) guessedFlags() []string {
	var names []string
	for _, match := range flagInText.FindAllStringSubmatch(d.prose, mostPieces) {
		names = append(names, match[1])
	}
	for _, match := range calledAPass.FindAllStringSubmatch(d.prose, mostPieces) {
		names = append(names, wordStart.ReplaceAllString(strings.Trim(cmp.Or(match[1], match[2]), "`"), "$1-$2"))
	}
	for _, mention := range d.mentions {
		if hyphenated.MatchString(mention) {
			names = append(names, mention)
		}
	}
	var flags []string
	for _, name := range append(names, nicknamed.FindAllString(d.prose, mostPieces)...) {
		name = strings.ToLower(name)
		if !toolFirst.MatchString(name) && !notANumber.MatchString(name) {
			flags = append(flags, "-"+cmp.Or(nicknames[name], name))
		}
	}
	return flags
}

// namedAmong returns those of some passes that the report speaks of.
func (d document) namedAmong(passes []pipeline.Pass) []pipeline.Pass {
	names := slices.Clone(d.mentions)
	for _, match := range flagInText.FindAllStringSubmatch(d.remarks, -1) {
		names = append(names, match[1])
	}
	for _, flag := range d.guessedFlags() {
		names = append(names, flag[1:])
	}
	var named []pipeline.Pass
	for _, pass := range passes {
		if slices.Contains(names, pass.Name) && !slices.ContainsFunc(named, pass.Same) {
			named = append(named, pass)
		}
	}
	return named
}

// commandsFor makes a vetted command of each piece of text that holds passes. A piece that
// only repeats a pass is left out, and so is one that is refused; refusal is the first such.
func commandsFor(flags []string) (commands []command, refusal error) {
	var seen []string
	for _, text := range flags[:min(len(flags), mostPieces)] {
		line, err := pipeline.ParsePlain(spellOut(optName + " " + text))
		if err != nil || len(line.Stages) != 1 {
			continue
		}
		if line, _, err = vetLine(line); err != nil {
			refusal = cmp.Or(refusal, refusedCommand(text, err))
			continue
		}
		passes := line.Passes()
		isForRunner := slices.ContainsFunc(passes, func(p pipeline.Pass) bool { return runnerOptions[p.Name] != nil })
		isRepeated := len(passes) == 1 && passes[0].Options == "" && slices.Contains(seen, passes[0].Name)
		if len(passes) == 0 || isForRunner || isRepeated {
			continue
		}
		for _, pass := range passes {
			seen = append(seen, pass.Name)
		}
		commands = append(commands, command{line: line})
	}
	return commands, refusal
}

// impliedSides returns what a report without commands may mean: each pass that it names, or none for a crash.
func (d document) impliedSides() ([]sides, error) {
	commands, refusal := commandsFor(slices.Concat(d.quotedFlags(), d.guessedFlags()))
	if len(commands) == 0 && refusal != nil {
		return nil, refusal
	}
	var all []sides
	for _, c := range commands {
		all = append(all, sides{variant: c})
	}
	if len(all) == 0 && d.complaint.crash {
		all = append(all, sides{variant: command{line: pipeline.Command{Stages: []pipeline.Stage{{Tool: optName}}}}})
	}
	if len(commands) > 0 {
		return all, nil
	}
	title, _, _ := strings.Cut(d.prose, "\n")
	var guesses []string
	for _, word := range passInTitle.FindAllString(title, mostReadings) {
		if !toolFirst.MatchString(word) {
			guesses = append(guesses, "-"+word)
		}
	}
	commands, _ = commandsFor(guesses)
	for _, c := range commands {
		all = append(all, sides{variant: c})
	}
	return all, nil
}
