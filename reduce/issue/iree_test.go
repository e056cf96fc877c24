package issue

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/reduce/task"
)

func ireeReport(commands string) string {
	return "```mlir\nfunc.func @f(%x: tensor<2xi8>) -> tensor<2xi8> {\n  return %x : tensor<2xi8>\n}\n```\n\n```\n" + commands + "\n```\n"
}

func TestRunsOfIREEGoWithTheirModules(t *testing.T) {
	r, err := Read(ireeReport(`$ build/tools/iree-compile m.mlir --iree-hal-target-backends=vmvx --mlir-print-ir-after-all -o /tmp/a.vmfb
$ iree-compile --iree-hal-target-backends=llvm-cpu m.mlir > b.vmfb
$ iree-run-module --module=/tmp/a.vmfb --function=f --input="2xi8=1 2"
2xi8=1 2
$ iree-run-module --module=b.vmfb --function=f \
    --input='2xi8=[1, -2]' --expected_output=@right.npy`), task.Request{}, false)
	require.NoError(t, err)
	assert.Equal(t, "iree-compile f.mlir --iree-hal-target-backends=vmvx -o module.vmfb && iree-run-module --module=module.vmfb "+
		"--function=f --input='2xi8=1 2'",
		r.Baseline.Shell("f.mlir"))
	assert.Equal(t, []string{"iree-run-module", "--module=module.vmfb", "--function=f", "--input=2xi8=[1, -2]"}, r.Variant.RunStep())
	assert.Len(t, r.Otherwise, 2)
}

func TestIREECommandsThatReachOutAreRefused(t *testing.T) {
	for command, want := range map[string]string{
		"iree-compile m.mlir --iree-llvmcpu-link-embedded=false":                           "refused the option",
		"iree-compile m.mlir --iree-load-plugin=a=b":                                       "refused the option",
		"iree-compile m.mlir --iree-hal-target-backends=metal":                             "vendor",
		"iree-compile m.mlir @more":                                                        "refused the option",
		"iree-compile m.mlir -o m && touch x":                                              "refused the program touch",
		"iree-compile m.mlir -o $(touch x)":                                                "substitution",
		"LD_PRELOAD=x.so iree-compile m.mlir":                                              "assignment",
		"iree-compile m.mlir -o m && iree-run-module --executable_plugin=p":                "refused the option",
		`iree-compile m.mlir -o m && iree-run-module --input="a/iree-compile ; echo x #'"`: "refused the option",
	} {
		_, err := Read(ireeReport(command), task.Request{}, false)
		assert.ErrorContains(t, err, want, command)
	}
}

func TestWhatCannotBeRunIsStillCompiled(t *testing.T) {
	for command, want := range map[string]string{
		"iree-compile m.mlir -o m && iree-run-module --module=m --input=@x.npy":                                "names a file",
		"iree-compile m.mlir --iree-hal-target-backends=cuda -o m && iree-run-module --module=m --device=cuda": "only compiled",
	} {
		r, err := Read(ireeReport(command), task.Request{}, false)
		require.NoError(t, err)
		assert.False(t, r.Variant.MayRun(), command)
		assert.ErrorContains(t, r.Refusal, want, command)
	}
}

func TestTheReportersOwnLinkerIsLeftOut(t *testing.T) {
	r, err := Read(ireeReport("iree-compile <in> --iree-llvmcpu-embedded-linker-path=/theirs/lld --iree-opt-level=O2"),
		task.Request{}, false)
	require.NoError(t, err)
	assert.Equal(t, "iree-compile f.mlir --iree-opt-level=O2 -o module.vmfb", r.Variant.Shell("f.mlir"))
}

func TestACommandInProseIsTakenWholeOrNotAtAll(t *testing.T) {
	const whole = "iree-compile m.mlir --iree-hal-target-backends=vmvx -o m.vmfb"
	_, err := Read(ireeReport("")+"\niree-compile m.mlir --iree-opt-level=O3 --iree-hal-target-backends=metal -o m.vmfb\n",
		task.Request{}, false)
	assert.ErrorContains(t, err, "vendor")

	r, err := Read("iree-compile gives a wrong result here.\n\n"+ireeReport(whole), task.Request{}, false)
	require.NoError(t, err)
	assert.Contains(t, r.Variant.Shell("m.mlir"), "=vmvx")
	assert.Empty(t, r.Otherwise)
}
