package localpath

import (
	"path"
	"regexp"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/internal/source"
)

// role is what a string stands for in IR.
type role int

const (
	attribute role = iota
	fileOfLocation
	symbol
	bytesOfArray // whose type has its length
)

var (
	lineNumber   = regexp.MustCompile(`^\s*:\s*\d`)
	beforeSymbol = regexp.MustCompile(`(@|sym_name = )$`)
	// wholePath matches a string that is nothing but a path, which may then have any characters.
	wholePath = regexp.MustCompile(`^(?:/[^/\s][^/]*/|~/|\.\./|[A-Za-z]:[\\/]|\\\\\w)[^:]*$|^[^:=\s][^:=]*[/\\][^/\\:=]+\.[A-Za-z]\w{0,5}$`)
)

// eachString passes the contents of each string through a function, and each comment and stretch of code through another.
func eachString(text string, change func(content string, as role) string, around func(source.Kind, string) string) string {
	code, at := source.BareCode(text), 0
	return source.Rewrite(text, func(kind source.Kind, part string) string {
		start := at
		at += len(part)
		if kind != source.String {
			return around(kind, part)
		}
		content := mlirtext.Unquote(part)
		if !strings.ContainsAny(content, `/\`) {
			return part
		}
		if changed := change(content, roleOf(code[:start], code[at:])); changed != content {
			return mlirtext.Quote(changed)
		}
		return part
	})
}

func roleOf(before, after string) role {
	const near = 200
	before = before[max(0, len(before)-near):]
	switch line := before[strings.LastIndex(before, "\n")+1:]; {
	case lineNumber.MatchString(after):
		return fileOfLocation
	case beforeSymbol.MatchString(line):
		return symbol
	case strings.Contains(line, "llvm.mlir.global"), strings.Contains(line, "llvm.mlir.constant"):
		return bytesOfArray
	}
	return attribute
}

func unchanged(_ source.Kind, part string) string { return part }

func lastName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

// Locations returns a program in which each location has only its file's last name. It means the same, and no tool can quote the file.
func Locations(program string) string {
	return eachString(program, func(content string, as role) string {
		if as == fileOfLocation {
			return lastName(content)
		}
		return content
	}, unchanged)
}

// Program returns a program without the paths in its locations, its strings and its comments.
func Program(program string) string {
	return eachString(program, inString, func(kind source.Kind, part string) string {
		if kind == source.Comment {
			return "//" + withoutPaths(part[len("//"):], always)
		}
		return part
	})
}

// Message returns what a tool or a program has printed without its paths. Diagnostics quote IR, so its strings are taken as those are.
func Message(message string) string {
	return eachString(message, inString, func(kind source.Kind, part string) string {
		if kind == source.Comment {
			return "//" + withoutPaths(part[len("//"):], always)
		}
		return withoutPaths(part, always)
	})
}

func inString(content string, as role) string {
	switch as {
	case fileOfLocation:
		return lastName(content)
	case symbol:
		return content
	case bytesOfArray:
		short := withoutPaths(content, always)
		return strings.Repeat(" ", max(0, len(content)-len(short))) + short
	case attribute:
	}
	switch last := lastName(content); {
	case !wholePath.MatchString(content):
		return withoutPaths(content, always)
	case path.Ext(last) == "":
		return "." // a directory, whose own name may say as much as its path
	default:
		return last
	}
}
