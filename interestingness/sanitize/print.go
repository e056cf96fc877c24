package sanitize

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext/floats"
)

const (
	maxOutputBytes   = 16 << 20
	stdioBufferBytes = 4096
)

// appender formats the bits of a scalar.
type appender func(text []byte, bits uint64) []byte

func appendSigned(text []byte, n uint64) []byte   { return strconv.AppendInt(text, int64(n), 10) }
func appendUnsigned(text []byte, n uint64) []byte { return strconv.AppendUint(text, n, 10) }

func appendFormat(f floats.Format) appender {
	return func(text []byte, bits uint64) []byte { return appendFloat(text, f.Decode(bits), 'g', 6) }
}

// appendFloat formats as C's %e, %f and %g do.
func appendFloat(text []byte, x float64, verb byte, precision int) []byte {
	if !math.IsNaN(x) && !math.IsInf(x, 0) {
		return strconv.AppendFloat(text, x, verb, precision, 64)
	}
	if math.Signbit(x) {
		text = append(text, '-')
	}
	if math.IsNaN(x) {
		return append(text, "nan"...)
	}
	return append(text, "inf"...)
}

func (m *machine) write(text []byte) {
	m.output = append(m.output, text...)
	m.checkOutput()
}

func (m *machine) writeString(text string) {
	m.output = append(m.output, text...)
	m.checkOutput()
}

// writeUnbuffered writes as the runner writes the entry's result. That bypasses
// C's stdout, so in a pipe it comes before whatever is still in the buffer.
func (m *machine) writeUnbuffered(text []byte) {
	fullBuffers := max(len(m.output)-m.flushed-1, 0) / stdioBufferBytes
	m.output = slices.Insert(m.output, m.flushed+fullBuffers*stdioBufferBytes, text...)
}

func (m *machine) checkOutput() {
	if len(m.output) > maxOutputBytes {
		panic(outOfSteps("the program prints more than %d MiB", maxOutputBytes>>20))
	}
}

// checkNotAddress ends a run that prints a pointer, which differs between runs of the runner.
func (m *machine) checkNotAddress(bits uint64) {
	if id := m.objectAt(bits); m.addressesTaken > 0 && id != 0 && bits-id.base() <= m.objects[id].size {
		panic(unknown("the program prints an address"))
	}
}

func (m *machine) writeScalar(format appender, bits uint64) {
	m.checkNotAddress(bits)
	m.output = format(m.output, bits)
	m.checkOutput()
}

func printScalar(param string, format appender) builtin {
	return void(param, func(c invocation) { c.writeScalar(format, c.printed(0)) })
}

func printText(text string) builtin {
	return void("", func(c invocation) { c.writeString(text) })
}

func puts(c invocation) cell {
	line := append(c.cString(c.op, c.args[0]), '\n')
	c.write(line)
	return cell{bits: uint64(len(line))}
}

func putchar(c invocation) cell {
	char := byte(c.printed(0))
	c.write([]byte{char})
	return cell{bits: uint64(char)}
}

// conversion matches the flag, width, precision, length and verb of those
// conversions of printf that are interpreted.
var conversion = regexp.MustCompile(`^%([-0]?)([1-9]\d{0,2})?(?:\.(\d{1,3}))?(l|ll|z)?([diuxcsefg%])`)

func printf(c invocation) cell {
	format, start, next := c.cString(c.op, c.args[0]), len(c.output), 1
	for {
		at := bytes.IndexByte(format, '%')
		if at < 0 {
			c.write(format)
			return cell{bits: uint64(len(c.output) - start)}
		}
		c.write(format[:at])
		match := conversion.FindStringSubmatch(string(format[at:min(at+16, len(format))]))
		switch {
		case match == nil:
			panic(unknown("the format %.20q of printf is not interpreted", format[at:]))
		case match[0] == "%%":
			c.writeString("%")
		default:
			c.writeString(pad(c.convert(next, match[3], match[4] != "", match[5][0]), match[1], match[2]))
			next++
		}
		format = format[at+len(match[0]):]
	}
}

// convert formats argument i of printf.
func (c invocation) convert(i int, precision string, long bool, verb byte) string {
	is := func(list string) bool { return i < len(c.op.Operands) && spells(c.op.Operands[i:i+1], list) }
	isFloat := strings.IndexByte("efg", verb) >= 0
	switch {
	case isFloat && is("f64"):
		digits := 6
		if precision != "" {
			digits, _ = strconv.Atoi(precision)
		}
		return string(appendFloat(nil, math.Float64frombits(c.printed(i)), verb, digits))
	case isFloat || precision != "":
	case verb == 's' && is("ptr") && !long:
		return string(c.cString(c.op, c.args[i]))
	case verb == 'c' && is("i32") && !long:
		return string([]byte{byte(c.printed(i))})
	case strings.IndexByte("diux", verb) >= 0 && (is("i64") || is("i32") && !long):
		width := 32 << bit(long)
		n := c.printed(i) & lowBits(width)
		c.checkNotAddress(c.args[i].bits)
		switch verb {
		case 'u':
			return strconv.FormatUint(n, 10)
		case 'x':
			return strconv.FormatUint(n, 16)
		}
		return strconv.FormatInt(signed(n, width), 10)
	}
	panic(unknown("argument %d of printf is not interpreted with its format", i))
}

func pad(text, flag, width string) string {
	n, _ := strconv.Atoi(width)
	n = max(n-len(text), 0)
	digits := strings.TrimPrefix(text, "-")
	switch {
	case flag == "-":
		return text + strings.Repeat(" ", n)
	case flag == "0" && digits != "inf" && digits != "nan":
		return text[:len(text)-len(digits)] + strings.Repeat("0", n) + digits
	}
	return strings.Repeat(" ", n) + text
}
