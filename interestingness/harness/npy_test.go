package harness

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
)

func npyFile(version byte, descr, fortranOrder, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, fortranOrder, shape)
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(header)))
	if version == 1 {
		length = length[:2]
	}
	return npyMagic + string([]byte{version, 0}) + string(length) + header + data
}

func TestNPYOfAnyVersionAndOrder(t *testing.T) {
	const rows = "1a2b3c4d5e6f"
	for _, file := range []string{
		npyFile(1, "<i2", "False", "2, 3", rows),
		npyFile(2, "<i2", "False", "2L, 3L", rows),
		npyFile(3, ">i2", "False", "2, 3", "a1b2c3d4e5f6"),
		npyFile(1, "<i2", "True", "2, 3", "1a4d2b5e3c6f"),
		npyFile(1, ">i2", "True", "2, 3", "a1d4b2e5c3f6"),
	} {
		in, err := readNPY(strings.NewReader(file))
		require.NoError(t, err)
		assert.Equal(t, Input{sizes: []int{2, 3}, element: "i16", data: []byte(rows)}, in, file)
	}
	in, err := readNPY(strings.NewReader(npyFile(1, ">c8", "False", "", "abcd1234")))
	require.NoError(t, err)
	assert.Equal(t, "dcba4321", string(in.data))
}

var damagedFiles = map[string]string{
	"":                                                         "not a .npy file",
	npyMagic + "\x01\x00\x40\x00{'descr'":                      "cut short in its header",
	npyMagic + "\x02\x00\xff\xff\xff\xff":                      "its header claims",
	npyFile(9, "<f4", "False", "1,", "1234"):                   "version 9",
	npyFile(1, "<f4", "False", "2, 2", "1234"):                 "promises 16 bytes of data, and it has 4",
	npyFile(1, "<f4", "False", "-1, -1", "1234"):               `"-1" is no size`,
	npyFile(1, "<f4", "False", "4294967296, 4294967296", ""):   "larger than the limit",
	npyFile(1, "|O", "False", "1,", "1234"):                    "which MLIR does not have",
	npyFile(1, "<f4", "Maybe", "1,", "1234"):                   "header is damaged",
	npyFile(1, "<f4", "False", strings.Repeat("1,", 99), "12"): "99 dimensions",
}

func TestDamagedNPY(t *testing.T) {
	for file, want := range damagedFiles {
		_, err := readNPY(strings.NewReader(file))
		assert.ErrorContains(t, err, want)
	}
}

// FuzzInput reads its data both as a .npy file and as the text of --input, and fits what it accepts to some types.
func FuzzInput(f *testing.F) {
	for file := range damagedFiles {
		f.Add([]byte(file))
	}
	for _, seed := range []string{
		npyFile(1, ">f4", "True", "2, 1", "12345678"), "2x2xi32=[1 2][3 4]", "7", "0xf32=", "2xcomplex<f32>=1 2 3 nan",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		in, err := readNPY(bytes.NewReader(data))
		if err == nil {
			assert.LessOrEqual(t, len(in.data), len(data))
		} else if !bytes.Contains(data, []byte("@")) { // that would name a file
			in, err = ParseInput(string(data))
		}
		if err != nil {
			return
		}
		for _, typ := range []mlirtext.Type{
			"i1", "f16", "tensor<2x2xi32>", "tensor<?x?xf32>", "tensor<*x" + in.element + ">",
		} {
			if constant, err := in.Constant(typ); err == nil {
				assert.NotEmpty(t, constant.Data)
			}
		}
	})
}
