package launch_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/internal/javatest"
	"jdbg/vm/world"
)

func prepare(t *testing.T, main string, files map[string]string) (root string, _ *launch.Program, _ error) {
	t.Parallel()
	root = filepath.Join(t.TempDir(), "my sources")
	javatest.WriteFiles(t, root, files)
	config, err := launch.Configure([]string{"--jdk", javatest.JDK(t).Home, filepath.Join(root, main), "42"},
		func(string) string { return "" }, world.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	if err != nil {
		t.Fatal(err)
	}
	program, err := launch.New(config)
	return root, program, err
}

func TestASourceFileIsCompiledWithItsNeighbours(t *testing.T) {
	root, program, err := prepare(t, "shop/Main.java", map[string]string{
		"shop/Main.java": "package shop;\r\nclass Main { public static void main(String[] args) { Exit.with(args[0]); } }\r\n",
		"shop/Exit.java": "package shop; class Exit { static void with(String status) { System.exit(Integer.parseInt(status)); } }",
	})
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	session, err := program.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	session.Post((*debugger.Target).ResumeAll)
	if status, err := session.Wait(); status != 42 || err != nil || program.SourceRoots[0] != root {
		t.Errorf("status %d, error %v, source roots %q", status, err, program.SourceRoots)
	}
}

func TestJavacsErrorsAreReported(t *testing.T) {
	_, _, err := prepare(t, "Main.java", map[string]string{"Main.java": "class Main { int x = ; }"})
	if refused, ok := errors.AsType[*launch.CompileError](err); !ok || !strings.Contains(refused.Output, "Main.java:1: error: illegal start of expression") {
		t.Errorf("the error is %v", err)
	}
}
