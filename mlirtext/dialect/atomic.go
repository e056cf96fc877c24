package dialect

import "strings"

var (
	atomicKinds       = strings.Fields("addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi maxnumf minnumf")
	sortedAtomicKinds = strings.Fields("addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori")
)

// AtomicKinds lists the kinds of atomic update by the numbers that a release's generic form has for them. MLIR 22 sorted them.
func AtomicKinds(release int) []string {
	const sortedSince = 22
	if release >= sortedSince {
		return sortedAtomicKinds
	}
	return atomicKinds
}
