package pipeline

import (
	"mvdan.cc/sh/v3/syntax"
)

// ParseSteps returns the words of each simple command in a stranger's pipe or list, without looking at the
// environment or at files. A redirect of stdout reads as -o, and one of stdin as an argument. Anything else is a [*NotPlainError].
func ParseSteps(text string) (steps [][]string, err error) {
	source, file, err := parseShell(text)
	if err != nil {
		return nil, err
	}
	r := reader{expander: expander{source: source, variables: map[string]string{}}}
	syntax.Walk(file, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if !ok || err != nil {
			return err == nil
		}
		switch cmd := stmt.Cmd.(type) {
		case *syntax.BinaryCmd, *syntax.TimeClause:
			return true
		case *syntax.CallExpr:
			var words []string
			words, err = r.step(cmd, stmt.Redirs)
			steps = append(steps, words)
		default:
			err = notPlain("the shell construct %.60q", r.text(stmt))
		}
		return false
	})
	return steps, err
}

func (r *reader) step(call *syntax.CallExpr, redirects []*syntax.Redirect) ([]string, error) {
	words, err := r.arguments(call.Args)
	if err != nil {
		return nil, err
	}
	if len(call.Assigns) > 0 || len(words) == 0 {
		return nil, notPlain("the assignment %.60q", r.text(call))
	}
	var c command
	if err := r.redirect(&c, redirects); err != nil {
		return nil, err
	}
	if c.from != "" {
		words = append(words, c.from)
	}
	if c.to != "" {
		words = append(words, "-o", c.to)
	}
	return words, nil
}
