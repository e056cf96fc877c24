package abbrev_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext/abbrev"
)

var digits = strings.Repeat("0A1B", 2000)

func dense(digits string) string { return `dense<"0x` + digits + `"> ` }

func TestOnlyLargeDataIsAbbreviated(t *testing.T) {
	kept := dense("0102") + `name = "0x` + digits + `" "0x~` + strings.Repeat("0", 40) + `" `
	program := kept + dense(digits) + `{-# w: "0x04000000` + digits + `" #-}`
	short, release := abbrev.Program(program)
	defer release()
	assert.True(t, strings.HasPrefix(short, kept))
	assert.Less(t, len(short), len(kept)+200)
	assert.Equal(t, program, abbrev.Expand(short))
	assert.Equal(t, len(program), abbrev.Len(short))
	read, err := io.ReadAll(abbrev.NewReader(short))
	require.NoError(t, err)
	assert.Equal(t, program, string(read))
}

func TestDataLastsUntilItsLastUserReleasesIt(t *testing.T) {
	short, releaseFirst := abbrev.Program(dense(digits))
	_, releaseSecond := abbrev.Program(dense(strings.ToLower(digits)))
	releaseFirst()
	releaseFirst()
	assert.Equal(t, dense(digits), abbrev.Expand(short))
	releaseSecond()
	assert.Equal(t, short, abbrev.Expand(short))
}

func TestBuilderAbbreviatesHoweverTheOutputIsCut(t *testing.T) {
	known := dense(digits+"FF") + dense(digits) + dense(digits+"00")
	short, release := abbrev.Program(known)
	defer release()
	others := `"a.b"() "" ` + dense(digits[:5000]) + dense(digits+"F0") + dense(digits+"FFFF") + `"0x` + digits
	for _, size := range []int{1, 2, 7, 4096, 1 << 20} {
		b := abbrev.NewBuilder(short)
		for piece := range slices.Chunk([]byte(known+others), size) {
			_, _ = b.Write(piece)
		}
		assert.Equal(t, short+others, b.String(), size)
	}
}
