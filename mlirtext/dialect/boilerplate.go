package dialect

import "regexp"

// The endings hold for every dialect, so this is a rule about names and not a trait.
var boilerplate = regexp.MustCompile(`^(builtin\.|func\.|module$|call$|return$)|` +
	`\.(const\w*|\w*yield|print|\w*global|alloca?|dealloc|empty)$|^(tensor|memref)\.cast$|^llvm\.freeze$`)

// Boilerplate reports whether an op's name says nothing about a bug, since any
// program makes its inputs and shows its results with such ops: functions,
// constants, prints and the like. It knows custom form and any dialect.
func Boilerplate(op string) bool { return boilerplate.MatchString(op) }
