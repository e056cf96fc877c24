"""Reads a JSON list of programs, and prints each in generic form with what StableHLO's reference interpreter makes of its inputs."""
import json
import sys

from jaxlib.mlir import ir
from jaxlib.mlir._mlir_libs import _jax_mlir_ext
from jaxlib.mlir.dialects import stablehlo

registry = ir.DialectRegistry()
_jax_mlir_ext.register_dialects(registry)
with ir.Context() as context:
    context.append_dialect_registry(registry)
    stablehlo.register_dialect(context)
    answers = []
    for trial in json.load(sys.stdin):
        module = ir.Module.parse(trial["Program"])
        generic = module.operation.get_asm(print_generic_op_form=True)
        results = stablehlo.eval_module(module, [ir.Attribute.parse(text) for text in trial["Inputs"]])
        answers.append({"Generic": generic, "Results": [str(result) for result in results]})
json.dump(answers, sys.stdout)
