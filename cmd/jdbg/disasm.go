package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"jdbg/inspect/disasm"
	"jdbg/vm/classpath"
)

var disasmOptions = []option{
	{"-v", "", "add the constant pool and the bootstrap methods"},
	{"-cp -classpath --class-path", " PATH", "the class path (default: CLASSPATH, then the current folder)"},
	jdkOption,
}

func disasmCommand(args arguments, env environment) (int, error) {
	if len(args.rest) == 0 {
		return 0, usageError("name a class, a method or a .class file")
	}
	finder := disasm.Finder{
		ClassPath: filepath.SplitList(cmp.Or(args.value("-cp"), env.getenv("CLASSPATH"), ".")),
		JDK:       func() (classpath.JDK, error) { return classpath.FindJDK(args.value("--jdk"), env.getenv) },
	}
	for _, name := range args.rest {
		target, err := finder.Find(name)
		if err != nil {
			return 0, err
		}
		listing := disasm.Listing(target.Class, target.Methods, disasm.Options{Source: target.SourceLine, Verbose: args.has("-v")})
		if _, err := fmt.Fprint(env.stdout, listing); err != nil {
			return 0, err
		}
	}
	return 0, nil
}
