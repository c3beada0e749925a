package vm_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"

	"jdbg/vm"
	"jdbg/vm/classpath"
	"jdbg/vm/options"
	"jdbg/vm/rt"
)

// This stops the bill example at its imul, reads the operand stack, and changes the number of cups.
func Example() {
	jdk, err := classpath.FindJDK("", os.Getenv)
	check(err)
	classes, err := os.MkdirTemp("", "bill")
	check(err)
	defer os.RemoveAll(classes)
	check(exec.Command(jdk.Tool("javac"), "-g", "-d", classes, "../testdata/examples/bill/Main.java").Run())

	commandLine, err := options.Parse([]string{"-cp", classes, "Main"}, os.Getenv, os.Stderr)
	check(err)
	machine, err := vm.New(vm.Config{JDK: jdk, Options: commandLine})
	check(err)
	defer machine.Close()

	var imul rt.Location
	machine.Hooks.ClassPrepared = func(_ *rt.Thread, class *rt.Class) {
		if class.Name == "Main" {
			imul = machine.Locations(class.DeclaredMethod("main", "([Ljava/lang/String;)V"), 7)[0]
			machine.Hook(imul)
		}
	}
	machine.Hooks.Instruction = func(thread *rt.Thread) {
		if top := thread.Top(); top.Code != imul.Code {
			return // the machine hooks a few library methods for itself
		}
		frame := vm.Frames(thread)[0]
		fmt.Printf("stopped at %v@%d, line %d\n", frame.Code.Method, frame.BCI(), frame.Line())
		for _, operand := range frame.Operands() {
			fmt.Println(operand.Kind, operand.Value.Int())
		}
		*frame.Operands()[1].Value = rt.Int(5)
	}
	_, err = machine.Run()
	check(err)

	// Output:
	// stopped at Main.main@7, line 5
	// int 20
	// int 3
	// 3 cups at 20 each: 100
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
