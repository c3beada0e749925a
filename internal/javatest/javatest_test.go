package javatest

import "testing"

func TestBillExampleCompilesOnceAndRuns(t *testing.T) {
	classes := Example(t, "bill")
	if again := Example(t, "bill"); again != classes {
		t.Errorf("compiled to %s, then to %s", classes, again)
	}
	if got, want := Java(t, "-cp", classes, "Main").Output(t), "3 cups at 20 each: 60\n"; got != want {
		t.Errorf("printed %q, want %q", got, want)
	}
}

func TestRunKeepsStreamsAndStatusApart(t *testing.T) {
	t.Setenv("CLASSPATH", "inherited")
	script := `cat; echo "$A$CLASSPATH" >&2; exit 3`
	got := Command{Path: "sh", Args: []string{"-c", script}, Stdin: "in", Env: []string{"A=a"}}.Run(t)
	if want := (Result{"in", "a\n", 3}); got != want {
		t.Errorf("got %v\nwant %v", got, want)
	}
}
