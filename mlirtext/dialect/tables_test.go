package dialect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Which of two entries for one op would win depends on the order of a map.
func TestEachOpHasOneEntry(t *testing.T) {
	seen := map[string]bool{}
	for _, table := range tables {
		for names := range table {
			for name := range strings.FieldsSeq(names) {
				assert.Regexp(t, `^\w+\.(\*|[\w.]+)$`, name)
				assert.False(t, seen[name], "%s is listed twice", name)
				seen[name] = true
			}
		}
	}
}
