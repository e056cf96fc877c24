package reduce_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

const program = `%a = "demo.source"() : () -> i32
%b = "demo.twist"(%a) {turns = 3} : (i32) -> i32
%c = "demo.source"() : () -> i32
%d = "demo.twist"(%c) : (i32) -> i32
"demo.faulty"(%b) {note = "hi"} : (i32) -> ()
"demo.sink"(%d) : (i32) -> ()
`

func mentions(word string) interestingness.Func {
	return func(_ context.Context, candidate string) (bool, error) { return strings.Contains(candidate, word), nil }
}

// Reducing with a test of one's own.
func ExampleReduce() {
	m, err := mlirtext.Parse("demo.mlir", program)
	if err != nil {
		log.Fatal(err)
	}
	result, err := reduce.Reduce(context.Background(), m, reduce.Options{
		Test: mentions("demo.faulty"), Passes: passes.All(passes.Config{}), Removable: passes.Removable,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result.Module)
	// Output:
	// %a = "demo.source"() : () -> i32
	// "demo.faulty"(%a) : (i32) -> ()
}

// Adding a reduction pass that knows a dialect.
func ExamplePass() {
	fewerTurns := reduce.Pass{
		Name: "fewer-turns",
		Edits: func(_ context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
			var edits []reduce.Edit
			for twist := range m.Ops() {
				if twist.HasAttr("turns") {
					edits = append(edits, reduce.Edit{Key: fmt.Sprint(twist.ID), Apply: func(d *reduce.Draft) bool {
						op := d.Op(twist)
						if op != nil {
							op.SetAttr("turns", "1")
						}
						return op != nil
					}})
				}
			}
			return edits, nil
		},
	}
	m, err := mlirtext.Parse("demo.mlir", program)
	if err != nil {
		log.Fatal(err)
	}
	result, err := reduce.Reduce(context.Background(), m, reduce.Options{
		Test: mentions("turns"), Passes: append(passes.All(passes.Config{}), fewerTurns),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result.Module)
	// Output:
	// %a = "demo.source"() : () -> i32
	// %b = "demo.twist"(%a) {turns = 1} : (i32) -> i32
}
