package vm

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/natives"
	"jdbg/vm/options"
	"jdbg/vm/recording"
	"jdbg/vm/world"
)

var update = flag.Bool("update", false, "bring the lists that tests check up to date")

const keptFile = "testdata/kept-for-recordings.txt"

// A recording may call any intrinsic, or native of the helper, that jdbg has ever had.
func TestNothingThatARecordingNeedsIsRemoved(t *testing.T) {
	kept := strings.Fields(javatest.ReadFile(t, keptFile))
	library := natives.NewLibrary()
	defer library.Close()
	for _, name := range kept {
		if !library.Has(name) {
			t.Errorf("%s is no longer bound, so recordings that use it do not replay", name)
		}
	}
	current, err := writtenInGo(*OwnBuiltins())
	javatest.Must(t, err)
	all := slices.Compact(slices.Sorted(slices.Values(append(current, kept...))))
	if *update {
		javatest.WriteFiles(t, ".", map[string]string{keptFile: strings.Join(all, "\n") + "\n"})
	} else if len(all) > len(kept) {
		t.Errorf("%s lacks %d new names: run go test ./vm -update", keptFile, len(all)-len(kept))
	}
}

// otherBuiltins stand for those of another release: one shortcut and the intrinsics of Math are missing.
func otherBuiltins() *recording.Builtins {
	b := OwnBuiltins()
	b.Helper = bytes.Replace(b.Helper, []byte("StringLatin1$equals"), []byte("StringLatin1$unused"), 1)
	b.Intrinsics = slices.DeleteFunc(b.Intrinsics, func(name string) bool { return strings.HasPrefix(name, "java/lang/Math.") })
	return b
}

func runToEnd(t *testing.T, config Config) (end world.Moment, err error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	javatest.Must(t, err)
	defer null.Close()
	config.World.Streams = world.Streams{In: null, Out: null, Err: null}
	machine, err := New(config)
	javatest.Must(t, err)
	defer machine.Close()
	_, err = machine.Run()
	return machine.LastMoment(), err
}

func startRecording(t *testing.T, builtins *recording.Builtins) (string, Config, *recording.Writer) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": "class Main { public static void main(String[] a) { System.out.println(Math.floor(1.5)); } }"})
	parsed, err := options.Parse([]string{"-cp", classes, "Main"}, javatest.Getenv, io.Discard)
	javatest.Must(t, err)
	path, config := filepath.Join(t.TempDir(), "run"), Config{JDK: javatest.JDK(t), Options: parsed, Builtins: builtins}
	file, err := CreateRecording(path, config)
	javatest.Must(t, err)
	config.World.Record = file
	return path, config, file
}

func TestARecordingOfAnotherReleaseReplays(t *testing.T) {
	path, config, file := startRecording(t, otherBuiltins())
	end, err := runToEnd(t, config)
	javatest.Must(t, errors.Join(err, file.Close(end)))

	_, replay, err := OpenRecording(path, config.JDK)
	javatest.Must(t, err)
	if got, err := runToEnd(t, replay); err != nil || got != end {
		t.Errorf("the replay ends at %v with %v, and the run at %v", got, err, end)
	}

	ownHelper, ownIntrinsics := otherBuiltins(), OwnBuiltins()
	ownHelper.Helper, ownIntrinsics.Helper = ownIntrinsics.Helper, ownHelper.Helper
	for what, builtins := range map[string]*recording.Builtins{"helper": ownHelper, "intrinsics": ownIntrinsics} {
		replay.Builtins = builtins
		if _, err := runToEnd(t, replay); !errors.As(err, new(*world.Divergence)) {
			t.Errorf("with this release's %s, the replay does not diverge: %v", what, err)
		}
	}
}

func TestARecordingThatNeedsMoreIsRefused(t *testing.T) {
	for want, change := range map[string]func(*recording.Builtins){
		"needs java/lang/Math.later(D)D": func(b *recording.Builtins) { b.Intrinsics = append(b.Intrinsics, "java/lang/Math.later(D)D") },
		"needs java/lang/VMHelper.laterThan": func(b *recording.Builtins) {
			b.Helper = bytes.Replace(b.Helper, []byte("milestone"), []byte("laterThan"), 1)
		},
		"malformed":              func(b *recording.Builtins) { b.Math = nil },
		"cannot start a program": func(b *recording.Builtins) { b.Helper = b.Math },
	} {
		builtins := OwnBuiltins()
		change(builtins)
		path, config, file := startRecording(t, builtins)
		javatest.Must(t, file.Close(world.Moment{}))
		if _, _, err := OpenRecording(path, config.JDK); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
