// Package outfile has the one rule for writing over a file or deleting it. That is done only to
//
//   - a file that the user has named as an output, and that the command does not read: [Plan.Named]; or
//   - one that we can show we wrote, and that nobody has edited since: [Plan.Unnamed] and [Directory].
//
// The proof is a digest of what was written. A lone file carries it in an extended attribute, and a directory of
// results, which may be copied between machines, in a list of its own.
//
// It is no library API, and may change.
package outfile

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"strings"
)

// Digest is the SHA-256 of a file, in hex.
type Digest string

// DigestOf returns the digest that a file with some text has.
func DigestOf(text string) Digest {
	hash := sha256.New()
	_, _ = io.Copy(hash, struct{ io.Reader }{strings.NewReader(text)}) // in pieces: WriteString and WriteTo would copy the whole
	return Digest(hex.EncodeToString(hash.Sum(nil)))
}

// DigestAt returns that of a regular file. It is empty for anything else, such as a link, which only a user makes.
func DigestAt(path string) Digest {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return Digest(hex.EncodeToString(hash.Sum(nil)))
}

// Exists reports whether there is anything at a path, be it a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
