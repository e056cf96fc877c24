package dialect

var builtinOps = map[string]facts{
	"builtin.module": {traits: Module},
}
