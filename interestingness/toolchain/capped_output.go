package toolchain

import (
	"bytes"
	"context"
	"sync/atomic"

	"mlir-reduce-diff/mlirtext/abbrev"
)

// cappedOutput ends the run when it is sent more than limit bytes. With keep
// set, it holds only about that much of the start and of the end.
type cappedOutput struct {
	head              *abbrev.Builder
	tail              []byte
	seen, limit, keep int
	stop              context.CancelCauseFunc
	heartbeat         []byte
	beaten            atomic.Bool // since it was last looked at
}

func (o *cappedOutput) Write(data []byte) (int, error) {
	if len(o.heartbeat) > 0 && bytes.Contains(data, o.heartbeat) {
		o.beaten.Store(true)
	}
	switch o.seen += len(data); {
	case o.seen > o.limit:
		o.stop(OutputLimit)
	case o.keep == 0 || o.seen-len(data) < o.keep:
		_, _ = o.head.Write(data)
	default:
		o.tail = append(o.tail, data...)
		if len(o.tail) > 2*o.keep {
			o.tail = append(o.tail[:0], o.tail[len(o.tail)-o.keep:]...)
		}
	}
	return len(data), nil
}

func (o *cappedOutput) String() string { return o.head.String() + string(o.tail) }
