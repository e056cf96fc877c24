// MLIR: 22
// PASS: drop-attributes
// KEEP: "needed"
// KEEP: llvm.noundef
func.func private @f(i32 {llvm.noundef, t.other = 2}) attributes {t.config = {sizes = [1, 2, ["a, b", "needed"]], mode = "x"}}
// RESULT
module {
  func.func private @f(i32 {llvm.noundef}) attributes {t.config = {sizes = [["needed"]]}}
}
