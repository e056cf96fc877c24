package pipeline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mlir-reduce-diff/interestingness/toolchain"
)

// This file follows the variables that a command sets for itself.

// scope says which of a script's variables have a value that its text tells.
type scope struct {
	certain map[*syntax.Assign]bool // those that are made once, whatever happens
	doubted map[string]bool
	// foreign is set once code has run that is not in the text, and may have set anything.
	foreign bool
}

func scopeOf(file *syntax.File) *scope {
	s := &scope{certain: map[*syntax.Assign]bool{}, doubted: map[string]bool{}}
	for _, stmt := range file.Stmts {
		s.trust(stmt)
	}
	// A loop or a function may use a variable above the place that sets it, so these are in doubt from the start.
	syntax.Walk(file, func(node syntax.Node) bool {
		for _, assign := range assignments(node) {
			if !s.certain[assign] {
				s.doubted[assign.Name.Value] = true
			}
		}
		switch node := node.(type) {
		case *syntax.WordIter:
			s.doubted[node.Name.Value] = true
		case *syntax.CallExpr:
			if len(node.Args) > 0 && slices.Contains([]string{"read", "unset", "printf", "mapfile"}, node.Args[0].Lit()) {
				for _, word := range node.Args[1:] {
					s.doubted[word.Lit()] = true
				}
			}
		}
		return true
	})
	return s
}

func (s *scope) trust(stmt *syntax.Stmt) {
	if stmt.Background {
		return
	}
	if chain, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && chain.Op == syntax.AndStmt {
		s.trust(chain.X)
		s.trust(chain.Y)
	}
	for _, assign := range assignments(stmt.Cmd) {
		s.certain[assign] = !assign.Append && assign.Array == nil && assign.Index == nil
	}
}

func (s *scope) unknown(name string) bool {
	isArgument := strings.Trim(name, "0123456789") == ""
	return s.foreign || s.doubted[name] || isArgument
}

// assignments returns those of a node that outlast it.
func assignments(node syntax.Node) []*syntax.Assign {
	switch node := node.(type) {
	case *syntax.CallExpr:
		if len(node.Args) == 0 {
			return node.Assigns
		}
	case *syntax.DeclClause:
		return slices.DeleteFunc(slices.Clone(node.Args), func(assign *syntax.Assign) bool { return assign.Naked })
	}
	return nil
}

// assign reads an assignment, after which the variable has the value that the shell will give it.
func (r *scriptReader) assign(assign *syntax.Assign) {
	r.change(assign.Value, r.searchPath)
	value, err := r.single(assign.Value)
	if name := assign.Name.Value; err != nil {
		r.scope.doubted[name] = true
	} else {
		r.variables[name] = r.searchPath(value)
	}
}

// onOwnPath returns where a bare tool is if the command sets a PATH that leads to another one than ours, and else the tool.
// Env holds the assignments in front of the tool.
func (e *expander) onOwnPath(tool string, env []string) string {
	path := e.variables["PATH"]
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			path = value
		}
	}
	if !e.local || strings.Contains(tool, "/") {
		return tool
	}
	ours := filepath.SplitList(os.Getenv("PATH"))
	for _, dir := range filepath.SplitList(path) {
		if found := filepath.Join(dir, tool); toolchain.IsProgram(found) {
			if slices.Contains(ours, dir) {
				break
			}
			return e.anchored(found)
		}
	}
	return tool
}
