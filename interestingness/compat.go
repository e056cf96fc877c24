package interestingness

// Dull is the verdict for a candidate that does not show the bug.
//
// Deprecated: Use [Uninteresting].
const Dull = Uninteresting
