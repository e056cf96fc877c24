package finding

import (
	"fmt"

	"mlir-reduce-diff/interestingness/toolchain"
)

// confinementNotes says what the kernel could not enforce of a request's guard.
func (r Request) confinementNotes() []string {
	if r.Guard == nil {
		return nil
	}
	if err := toolchain.CanConfine(); err != nil {
		return []string{fmt.Sprintf("The report's tools could not be confined, since %s. Only its commands and its program were checked.", err)}
	}
	if !toolchain.CanConfineNetwork() {
		return []string{"The report's tools were confined to their files, but could not be kept off the network, which takes Linux 6.7."}
	}
	return nil
}
