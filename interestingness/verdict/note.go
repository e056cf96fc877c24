package verdict

// Note is something for the user to know beside a verdict. Code tells notes apart by their types, and only people by their words.
type Note interface {
	// String returns whole sentences.
	String() string
}

// Remark is a note that is always the same, and so a constant.
type Remark string

func (r Remark) String() string { return string(r) }
