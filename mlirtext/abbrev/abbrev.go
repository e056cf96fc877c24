// Package abbrev lets a short name stand for the data of a large constant, as in dense<"0x~1f0c...">.
//
// A reduction holds many texts of one program: its forms, its candidates, and what each pass makes of those.
// Nearly all bytes of a model are weights, and the same in each. Abbreviated, all these texts share the one copy
// in the input. The data is put back as a text is fed to a tool, and taken out again as the tool prints it.
//
// Only [Program] makes up abbreviations, so a caller who does not use it never meets one.
//
// It is no library API, and may change.
package abbrev

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"
	"strings"
	"sync"
)

const (
	// An abbreviation takes the place of all between the quotes. It is the marker and a hash of the data.
	marker     = "0x~"
	hashBytes  = 16
	nameLength = len(marker) + 2*hashBytes
	// leastLength is that of the shortest data that is worth a name.
	leastLength = 4096
)

// table is global because attributes are plain strings, and are read far from where they were abbreviated.
var table = struct {
	sync.RWMutex
	entries map[string]entry
}{entries: map[string]entry{}}

type entry struct {
	data  string
	users int
}

// Program abbreviates the large dense constants and resources of a program, and shares their memory.
// The abbreviations hold, in any text, until release is called.
func Program(text string) (short string, release func()) {
	var parts, names []string
	done, section := 0, strings.Index(text, "{-#")
	for at := 0; ; {
		n := strings.Index(text[at:], `"0x`)
		if n < 0 {
			break
		}
		before, start := text[:at+n], at+n+1
		for at = start + len("0x"); at < len(text) && isHexDigit[text[at]]; {
			at++
		}
		isData := strings.HasSuffix(before, "dense<") || section >= 0 && section < start
		if isData && at-start >= leastLength && strings.HasPrefix(text[at:], `"`) {
			name := hold(asPrinted(text[start:at]))
			parts = append(parts, text[done:start], name)
			names = append(names, name)
			done = at
		}
	}
	return strings.Join(append(parts, text[done:]), ""), sync.OnceFunc(func() { drop(names) })
}

var isHexDigit = func() (is [256]bool) {
	for _, c := range "0123456789ABCDEFabcdef" {
		is[c] = true
	}
	return is
}()

// asPrinted spells data as MLIR does, so that it is recognised in a tool's output.
func asPrinted(data string) string {
	digits := data[len("0x"):]
	if upper := strings.ToUpper(digits); upper != digits {
		return "0x" + upper
	}
	return data
}

func hold(data string) (name string) {
	hash := sha256.New()
	// In pieces, since the hash takes only bytes and would copy the whole.
	for buffer, rest := make([]byte, leastLength), data; rest != ""; {
		n := copy(buffer, rest)
		hash.Write(buffer[:n])
		rest = rest[n:]
	}
	name = marker + hex.EncodeToString(hash.Sum(nil)[:hashBytes])
	table.Lock()
	defer table.Unlock()
	table.entries[name] = entry{data, table.entries[name].users + 1}
	return name
}

func drop(names []string) {
	table.Lock()
	defer table.Unlock()
	for _, name := range names {
		if e := table.entries[name]; e.users > 1 {
			table.entries[name] = entry{e.data, e.users - 1}
		} else {
			delete(table.entries, name)
		}
	}
}

// pieces cuts a text at its abbreviations, and yields each piece as it is written and in full.
func pieces(text string) iter.Seq2[string, string] {
	return func(yield func(written, full string) bool) {
		for {
			start := strings.Index(text, marker)
			if start < 0 || start+nameLength > len(text) {
				yield(text, text)
				return
			}
			name := text[start : start+nameLength]
			table.RLock()
			e, known := table.entries[name]
			table.RUnlock()
			if !known {
				name, e.data = marker, marker
			}
			if start > 0 && !yield(text[:start], text[:start]) || !yield(name, e.data) {
				return
			}
			text = text[start+len(name):]
			if text == "" {
				return
			}
		}
	}
}

// Expand returns a text in full. It copies nothing if the text has no abbreviation, or is one.
func Expand(text string) string {
	if !strings.Contains(text, marker) {
		return text
	}
	var parts []string
	for _, full := range pieces(text) {
		parts = append(parts, full)
	}
	return strings.Join(parts, "")
}

// Len returns the length of a text in full.
func Len(text string) int {
	length := 0
	for _, full := range pieces(text) {
		length += len(full)
	}
	return length
}

// NewReader returns a reader of a text in full, which is never in memory as a whole.
func NewReader(text string) io.Reader {
	var readers []io.Reader
	for _, full := range pieces(text) {
		readers = append(readers, strings.NewReader(full))
	}
	// This hides WriteTo, by which a writer that takes no strings is given a copy of a whole piece.
	return struct{ io.Reader }{io.MultiReader(readers...)}
}
