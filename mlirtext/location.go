package mlirtext

import (
	"regexp"
	"strconv"
)

var filePosition = regexp.MustCompile(`":(\d+):(\d+)`)

// Origin returns the first file position in the op's location. It is zero if there is none.
func (op *Op) Origin() Position {
	match := filePosition.FindStringSubmatch(op.Location)
	if match == nil {
		return Position{}
	}
	line, _ := strconv.Atoi(match[1])
	column, _ := strconv.Atoi(match[2])
	return Position{Line: line, Column: column}
}
