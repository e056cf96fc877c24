package batch

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
)

// Digest identifies a program by its content.
type Digest [sha256.Size]byte

// DigestOf hashes a program in generic form without regard to how its values
// are numbered, which in a batch depends on its neighbours.
func DigestOf(text string) Digest {
	numbers := map[string]uint64{}
	canonical := make([]byte, 0, len(text))
	for {
		next := strings.IndexAny(text, `%"`)
		if next < 0 {
			return sha256.Sum256(append(canonical, text...))
		}
		canonical = append(canonical, text[:next+1]...)
		text = text[next:]
		if text[0] == '"' {
			// mlir-opt escapes a quote within a string as \22.
			end := strings.IndexByte(text[1:], '"') + 2
			canonical = append(canonical, text[1:end]...)
			text = text[end:]
			continue
		}
		rest := strings.TrimLeft(text[1:], "arg0123456789")
		name := text[:len(text)-len(rest)]
		if _, seen := numbers[name]; !seen {
			numbers[name] = uint64(len(numbers))
		}
		canonical, text = binary.AppendUvarint(canonical, numbers[name]), rest
	}
}
