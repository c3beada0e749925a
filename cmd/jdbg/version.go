package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"jdbg/vm/classpath"
	"jdbg/vm/jit"
)

// version is also in CHANGELOG.md and in the extension's package.json.
const version = "0.1.0"

// versionCommand prints what a bug report needs.
func versionCommand(args arguments, env environment) (int, error) {
	if len(args.rest) > 0 {
		return 0, usageError("version takes no arguments")
	}
	execution := "compiles hot code"
	if !jit.Supported() {
		execution = "interprets only: the compilers need x86-64 with AVX2, BMI2 and FMA"
	}
	fmt.Fprintf(env.stdout, "jdbg %s\nbuilt with %s for %s/%s%s\n%s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH, commit(), execution)
	if jdk, err := classpath.FindJDK(args.value("--jdk"), env.getenv); err != nil {
		fmt.Fprintln(env.stdout, err)
	} else {
		fmt.Fprintf(env.stdout, "uses JDK %s at %s\n", jdk.Version, jdk.Home)
	}
	return 0, nil
}

// commit says what the binary was built from, if Go noted that.
func commit() (text string) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			text = fmt.Sprintf(", from commit %.12s", setting.Value) + text
		} else if setting.Key == "vcs.modified" && setting.Value == "true" {
			text += " with changes"
		}
	}
	return text
}
