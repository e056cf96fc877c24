package scan

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
)

func TestASuspectThatCouldNotBeCheckedIsNotCleared(t *testing.T) {
	suspects := []Finding{{Verdict: verdict.NotReproduced}, {Verdict: verdict.Inconclusive}}
	entry := Entry{Name: "a"}
	(&program{dismissed: suspects}).addTo(&entry)
	assert.Equal(t, suspects[:1], entry.Cleared)
	assert.Equal(t, suspects[1:], entry.Inconclusive)

	in := campaign.Input{Name: "a", Directory: "a"}
	s, err := openStore(outfile.Directory{Dir: t.TempDir()}, []campaign.Input{in})
	require.NoError(t, err)
	require.NoError(t, s.begin(in))
	for _, written := range []Entry{entry, {Name: "a", Programs: 1, Cleared: suspects}} {
		require.NoError(t, s.finish(in, state{Version: stateVersion, Entry: written}))
		stored, ok := s.load(in)
		require.True(t, ok)
		assert.Equal(t, entry, stored.Entry)
	}
}

func TestAReleasedStateLoadsWhole(t *testing.T) {
	const released = "../../cmd/mlir-reduce-diff/testdata/released-3226c4c/scanned"
	s := store{campaign.NewStore(outfile.Directory{Dir: released})}
	for name, findings := range map[string]int{"count.mlir": 1, "dead.mlir": 1, "negate.mlir": 0} {
		in := campaign.Input{Name: name, Directory: name}
		stored, ok := s.load(in)
		require.True(t, ok, name)
		assert.Len(t, stored.Findings, findings)
		assert.Equal(t, outfile.DigestAt(s.DirectoryOf(in).Path(stateFile)), campaign.DigestAsWritten(stored), name)
	}
}
