package outfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Plan holds the lone files that one command reads and writes, so that it finds a clash before any work is done.
type Plan struct {
	reads   []read
	outputs []string // resolved
}

type read struct {
	fs.FileInfo
	what string
}

// Reads adds files that the command reads. What describes them, as in "the input".
func (p *Plan) Reads(what string, paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			p.ReadsOpen(what, info)
		}
	}
}

// ReadsOpen is [Plan.Reads] for a file without a name, such as stdin.
func (p *Plan) ReadsOpen(what string, info fs.FileInfo) {
	if info.Mode().IsRegular() {
		p.reads = append(p.reads, read{info, what})
	}
}

// Named adds an output that the user has named. [Write] may then replace whatever is there.
func (p *Plan) Named(path string) error {
	if err := p.clash(path); err != nil {
		return err
	}
	p.outputs = append(p.outputs, resolved(path))
	return Writable(path)
}

// Unnamed adds an output whose name we have made up. If someone else's file has that, it returns the name with a number.
func (p *Plan) Unnamed(wanted string) (string, error) {
	if err := p.readClash(wanted); err != nil {
		return "", err
	}
	path := wanted
	for number := 2; Exists(path) && !isOurs(path) || p.clash(path) != nil; number++ {
		path = withInfix(wanted, fmt.Sprint(number))
	}
	return path, p.Named(path)
}

func (p *Plan) readClash(path string) error {
	info, err := os.Stat(path)
	if i := slices.IndexFunc(p.reads, func(r read) bool { return err == nil && os.SameFile(r.FileInfo, info) }); i >= 0 {
		return fmt.Errorf("%s is %s, which is never changed; name another file", path, p.reads[i].what)
	}
	return nil
}

func (p *Plan) clash(path string) error {
	if path != os.DevNull && slices.Contains(p.outputs, resolved(path)) {
		return fmt.Errorf("%s is named for two outputs", path)
	}
	return p.readClash(path)
}

// resolved is the same for each spelling of a path, whether or not there is a file yet.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// Split and not Dir, which would take link/.. for the directory that holds the link.
	directory, name := filepath.Split(path)
	if !filepath.IsAbs(path) {
		here, _ := os.Getwd()
		directory = here + string(filepath.Separator) + directory
	}
	if target, err := filepath.EvalSymlinks(directory); err == nil {
		directory = target
	}
	return filepath.Join(directory, name)
}

// withInfix returns a.INFIX.b for a.b.
func withInfix(path, infix string) string {
	ending := filepath.Ext(path)
	return strings.TrimSuffix(path, ending) + "." + infix + ending
}

// digestAttribute ends in the version of what it holds.
const digestAttribute = "user.mlir-reduce-diff.sha256.v1"

// Write writes an output of a [Plan] in one step, and marks it as ours.
func Write(path, text string) error {
	if err := Replace(path, text); err != nil {
		return err
	}
	// Where the file system has no attributes, the next run takes another name.
	_ = unix.Setxattr(path, digestAttribute, []byte(DigestOf(text)), 0)
	return nil
}

func isOurs(path string) bool {
	var value [64]byte
	size, err := unix.Getxattr(path, digestAttribute, value[:])
	return err == nil && size > 0 && Digest(value[:size]) == DigestAt(path)
}
