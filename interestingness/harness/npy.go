package harness

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// This file reads the data of an input from a file: NumPy's format, or raw bytes.

const (
	mostInputBytes = 256 << 20
	npyMagic       = "\x93NUMPY"
	longestHeader  = 64 << 10
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", mostInputBytes>>20)

// fromFile gives an open file to a reader, and names it in any error.
func fromFile(path string, read func(io.Reader) (Input, error)) (Input, error) {
	file, err := os.Open(path)
	if err != nil {
		return Input{}, err
	}
	defer func() { _ = file.Close() }()
	in, err := read(file)
	if err != nil {
		return in, fmt.Errorf("%s: %w", path, err)
	}
	in.file = path
	return in, nil
}

// byteCount returns the size of an array, unless that is beyond the limit.
func byteCount(sizes []int, elementBytes int) (int, error) {
	if slices.Contains(sizes, 0) {
		return 0, nil
	}
	count := elementBytes
	for _, size := range sizes {
		if size > mostInputBytes/count {
			return 0, errTooLarge
		}
		count *= size
	}
	return count, nil
}

// readRaw reads as much as an input's type has room for, so that an endless file is soon refused.
func (in Input) readRaw(r io.Reader) (_ Input, err error) {
	p, ok := parameterOf(in.element)
	if !ok {
		return in, errors.New("raw data needs the type of its numbers, as in 4xf32=@x.bin")
	}
	most, err := byteCount(in.sizes, p.parts*p.numberBytes())
	if err != nil {
		return in, err
	}
	in.data, err = io.ReadAll(io.LimitReader(r, int64(most)+1))
	if len(in.data) > most {
		return in, fmt.Errorf("it has more than the %d bytes of its type", most)
	}
	return in, err
}

// arrayTypes has the element type for each of NumPy's types.
var arrayTypes = map[string]mlirtext.Type{
	"b1": "i1", "i1": "i8", "i2": "i16", "i4": "i32", "i8": "i64", "u1": "ui8", "u2": "ui16", "u4": "ui32", "u8": "ui64",
	"f2": "f16", "f4": "f32", "f8": "f64", "c8": "complex<f32>", "c16": "complex<f64>",
}

// npyHeader is what a .npy file says of its array.
type npyHeader struct {
	sizes                  []int
	element                mlirtext.Type
	elementBytes           int
	bigEndian, columnMajor bool
}

func readNPY(r io.Reader) (Input, error) {
	text, err := readHeaderText(r)
	if err != nil {
		return Input{}, err
	}
	header, err := parseHeader(text)
	if err != nil {
		return Input{}, err
	}
	size, err := byteCount(header.sizes, header.elementBytes)
	if err != nil {
		return Input{}, err
	}
	// As for numpy.load, more arrays may follow.
	data, err := io.ReadAll(io.LimitReader(r, int64(size)))
	if err != nil {
		return Input{}, err
	}
	if len(data) < size {
		return Input{}, fmt.Errorf("it is cut short: its header promises %d bytes of data, and it has %d", size, len(data))
	}
	if header.bigEndian {
		header.swapBytes(data)
	}
	if header.columnMajor {
		data = header.inRowMajorOrder(data)
	}
	return Input{sizes: header.sizes, element: header.element, data: data}, nil
}

func readHeaderText(r io.Reader) (string, error) {
	errCutShort := errors.New("it is cut short in its header")
	var start [len(npyMagic) + 2]byte
	if count, _ := io.ReadFull(r, start[:]); !strings.HasPrefix(string(start[:count]), npyMagic) {
		return "", errors.New("it is not a .npy file; raw data needs a type, as in 4xf32=@x.bin")
	} else if count < len(start) {
		return "", errCutShort
	}
	version := start[len(npyMagic)]
	lengthBytes := map[byte]int{1: 2, 2: 4, 3: 4}[version]
	if lengthBytes == 0 {
		return "", fmt.Errorf("it is in version %d of the .npy format, and only 1 to 3 are known", version)
	}
	var length [4]byte
	if _, err := io.ReadFull(r, length[:lengthBytes]); err != nil {
		return "", errCutShort
	}
	size := binary.LittleEndian.Uint32(length[:])
	if size > longestHeader {
		return "", fmt.Errorf("it is damaged: its header claims to have %d bytes", size)
	}
	text := make([]byte, size)
	if _, err := io.ReadFull(r, text); err != nil {
		return "", errCutShort
	}
	return string(text), nil
}

// The header is a Python dictionary with these keys.
var (
	typeInHeader  = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)([^'"]*)['"]`)
	orderInHeader = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeInHeader = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^()]*)\)`)
)

func parseHeader(text string) (h npyHeader, err error) {
	typ := typeInHeader.FindStringSubmatch(text)
	order := orderInHeader.FindStringSubmatch(text)
	shape := shapeInHeader.FindStringSubmatch(text)
	if typ == nil || order == nil || shape == nil {
		return h, errors.New("its header is damaged, or is not that of an array of numbers")
	}
	h = npyHeader{element: arrayTypes[typ[2]], bigEndian: typ[1] == ">", columnMajor: order[1] == "True"}
	if h.element == "" {
		return h, fmt.Errorf("its elements are of the type %.20q, which MLIR does not have", typ[2])
	}
	h.elementBytes, _ = strconv.Atoi(typ[2][1:])
	for word := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		size, err := strconv.Atoi(strings.TrimSuffix(word, "L")) // as Python 2 wrote it
		if err != nil || size < 0 {
			return h, fmt.Errorf("it is damaged: %.40q is no size", word)
		}
		h.sizes = append(h.sizes, size)
	}
	const mostDimensions = 64 // of NumPy
	if len(h.sizes) > mostDimensions {
		return h, fmt.Errorf("it is damaged: it has %d dimensions", len(h.sizes))
	}
	return h, nil
}

func (h npyHeader) swapBytes(data []byte) {
	size := h.elementBytes
	if strings.HasPrefix(string(h.element), "complex") {
		size /= 2
	}
	for number := range slices.Chunk(data, size) {
		slices.Reverse(number)
	}
}

func (h npyHeader) inRowMajorOrder(data []byte) []byte {
	rows := make([]byte, len(data))
	for place := range len(data) / h.elementBytes {
		rest, to := place, 0
		for _, size := range h.sizes {
			to = to*size + rest%size
			rest /= size
		}
		copy(rows[to*h.elementBytes:], data[place*h.elementBytes:][:h.elementBytes])
	}
	return rows
}
