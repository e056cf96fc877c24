package outcome

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Signature says in what way a tool or a program broke, without what changes from one program or run to the next.
type Signature struct {
	// Hang is set if it had to be stopped. Which limit an endless loop reaches first is a matter of chance.
	Hang bool `json:"hang,omitempty"`
	// Limit names the limit if it was not time. It is for display, and no part of what is compared.
	Limit  string `json:"limit,omitempty"`
	Signal string `json:"signal,omitempty"`
	// Message is a failed assertion or a fatal error, with N for its numbers.
	Message string `json:"message,omitempty"`
	// Place is the file and line of an assertion, and Function the function there with its template arguments.
	Place    string `json:"place,omitempty"`
	Function string `json:"function,omitempty"`
	// Frames are the innermost few that have a name. An offset is left out, since one fault may be met at several instructions.
	Frames []string `json:"frames,omitempty"`
	// Pass is the one that crashes, where the command does not show its passes and the compiler can tell.
	Pass string `json:"pass,omitempty"`
}

var (
	// Each of these has the groups message, file and line, and perhaps function.
	placedMessages = []*regexp.Regexp{
		regexp.MustCompile(`(?m)(?P<file>[^\s:]+):(?P<line>\d+): (?:(?P<function>.*): )?(?P<message>Assertion .* failed)`),
		regexp.MustCompile(`(?m)(?P<message>Assertion failed: .*), function (?P<function>.*), file (?P<file>.*), line (?P<line>\d+)`),
		regexp.MustCompile(`(?m)(?P<message>UNREACHABLE executed) at (?P<file>.*):(?P<line>\d+)`),
	}
	fatalMessage = regexp.MustCompile(`(?m)(Assertion .* failed|LLVM ERROR: .*|UNREACHABLE executed.*|what\(\): .*)`)
	variablePart = regexp.MustCompile(`0x[0-9a-f]+|\d+`)
	// A frame has a number, and then a module, an address and perhaps "name + offset", or with a symbolizer an address and a place.
	frame = regexp.MustCompile(`(?m)^(?:\d+ +(\S+) +0x[0-9a-f]+(?: (.*) \+ \d+)?| *#\d+ 0x[0-9a-f]+ (.*))$`)
	// noFault matches the frames of the signal handler and of the C library.
	noFault = regexp.MustCompile(`libc\.so|libsystem|libpthread|PrintStackTrace|RunSignalHandlers|SignalHandler|__restore_rt|/nptl/|` +
		`/sysdeps/|/stdlib/abort|/assert/assert|/csu/`)
	aborting = regexp.MustCompile(`\babort\b`)
)

// NeedsAssertions reports whether only a build with assertions fails in this way.
func (s Signature) NeedsAssertions() bool {
	return strings.HasPrefix(s.Message, "Assertion") || strings.HasPrefix(s.Message, "UNREACHABLE")
}

// SignatureOf reads the signature of a run that broke.
func SignatureOf(o pipeline.Outcome) Signature {
	if o.Limit == toolchain.TimeLimit {
		return Signature{Hang: true}
	}
	if o.Limit != "" {
		return Signature{Hang: true, Limit: string(o.Limit)}
	}
	s := Signature{Signal: unix.SignalName(o.Signal)}
	var frames []string
	for _, name := range Stack(o.Stderr) {
		name, _, _ = strings.Cut(strings.ReplaceAll(name, "(anonymous namespace)::", ""), "(")
		frames = append(frames, name)
	}
	for _, pattern := range placedMessages {
		if match := pattern.FindStringSubmatch(o.Stderr); match != nil {
			group := func(name string) string { return match[pattern.SubexpIndex(name)] }
			s.Message, s.Place = group("message"), path.Base(group("file"))+":"+group("line")
			if pattern.SubexpIndex("function") >= 0 {
				s.Function = group("function")
			}
			// The assertion may stand in a helper such as cast<Ty>(), which has a frame or two in a debug build.
			s.Frames = frames[:min(len(frames), 3)]
			return s
		}
	}
	if message := fatalMessage.FindString(o.Stderr); message != "" {
		// "Cannot select" goes on to print the very node, which edits change.
		fields := strings.SplitN(variablePart.ReplaceAllString(message, "N"), ": ", 3)
		s.Message = strings.Join(fields[:min(len(fields), 2)], ": ")
	} else if !o.Ran { // a trap in compiled code leaves no frames worth comparing
		s.Frames = frames[:min(len(frames), 2)]
	}
	return s
}

// Stack returns the frames of a stack dump that have a name, from the one that faulted on.
func Stack(stderr string) []string {
	var names []string
	frames := frame.FindAllStringSubmatch(stderr, -1)
	isIdle := func(i int) bool { return i >= 0 && i < len(frames) && noFault.MatchString(frames[i][0]) }
	for i, f := range frames {
		// A symbolizer takes the cold part of a function of the C library for whatever lies before it.
		isMisnamed := isIdle(i+1) && i > 0 && aborting.MatchString(frames[i-1][0])
		if name := f[2] + f[3]; name != "" && !strings.HasPrefix(name, "(/") && !isIdle(i) && !isMisnamed {
			names = append(names, name)
		}
	}
	return names
}

var unnamedFrame = regexp.MustCompile(`^\S+\+[0-9a-f]{3}$`)

// NamedFrames returns the frames without the offsets that a stored signature may have among them.
func (s Signature) NamedFrames() []string {
	return slices.DeleteFunc(slices.Clone(s.Frames), unnamedFrame.MatchString)
}

// String returns the signature in words, as in "was killed by SIGSEGV, in mlir::walk".
func (s Signature) String() string {
	if s.Limit != "" {
		return "reaches " + s.Limit
	}
	if s.Hang {
		return "does not end"
	}
	text := "was killed by " + s.Signal
	if s.Message != "" {
		text += ": " + s.Message
	}
	if s.Place != "" {
		text += " at " + s.Place
	}
	if s.Pass != "" {
		text += " in -" + s.Pass
	}
	return strings.Join(append([]string{text}, s.Frames...), ", in ")
}
