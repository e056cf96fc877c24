package campaign

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Shard is one of several parts of a campaign. The zero value is the whole.
type Shard struct{ index, count uint64 }

// UnmarshalText reads K/N, where K counts from 1.
func (s *Shard) UnmarshalText(text []byte) error {
	k, n, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.ParseUint(k, 10, 64)
	count, countErr := strconv.ParseUint(n, 10, 64)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return fmt.Errorf("%q is not K/N with K from 1 to N, such as 2/8", text)
	}
	*s = Shard{index, count}
	return nil
}

// Whole reports whether the shard is the zero value.
func (s Shard) Whole() bool { return s.count == 0 }

// Part returns those of some inputs that are in a shard.
func Part(inputs []Input, s Shard) []Input {
	return slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool { return !s.holds(in.Name) })
}

// holds goes by the name alone, so that shards agree even if inputs arrive between their starts.
func (s Shard) holds(name string) bool {
	hash := sha256.Sum256([]byte(name))
	return s.Whole() || binary.BigEndian.Uint64(hash[:])%s.count == s.index-1
}
