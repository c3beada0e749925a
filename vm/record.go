package vm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
	"jdbg/vm/natives"
	"jdbg/vm/natives/bind"
	"jdbg/vm/recording"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// tickRevision is raised by a change in Go to what a program's ticks, stack depths or questions to the world are,
// and by a call from Go to a method that older helpers lack. The embedded classes and the list of intrinsics may
// change freely, since a recording carries its own.
const tickRevision = 1

// OwnBuiltins returns those of this jdbg.
func OwnBuiltins() *recording.Builtins {
	library, classes := natives.NewLibrary(), rt.EmbeddedClasses()
	defer library.Close()
	return &recording.Builtins{Helper: classes.Helper, Math: classes.Math, Intrinsics: library.IntrinsicNames()}
}

// CreateRecording starts a file for the run that config describes. Make it that World's Record.
func CreateRecording(path string, config Config) (*recording.Writer, error) {
	library, err := recording.LibraryOf(config.JDK)
	if err != nil {
		return nil, err
	}
	builtins := cmp.Or(config.Builtins, OwnBuiltins())
	file, err := recording.Create(path, recording.Header{Library: library, Revision: tickRevision, Builtins: *builtins, Options: config.Options})
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	return file, nil
}

// OpenRecording reads a file, and returns it with the configuration that replays it on a JDK.
func OpenRecording(path string, jdk classpath.JDK) (*recording.Recording, Config, error) {
	r, err := recording.Open(path)
	if err == nil {
		err = cmp.Or(r.Check(jdk), checkReplayable(r.Header))
	}
	if err != nil {
		return nil, Config{}, fmt.Errorf("cannot replay %s: %w", path, err)
	}
	o := *r.Options // less what would reach outside the replay
	o.JDWP, o.DAP, o.AwaitEditor, o.Record, o.PerfMap = "", "", false, "", false
	return r, Config{JDK: jdk, Options: &o, World: world.Config{Replay: r.Log}, Builtins: &r.Builtins}, nil
}

// checkReplayable fails if this jdbg lacks something that a recording needs, as it may when that comes from a later one.
func checkReplayable(h recording.Header) error {
	if h.Revision != tickRevision {
		return fmt.Errorf("it counts ticks by revision %d, and this jdbg by %d. Replay it with the release that made it", h.Revision, tickRevision)
	}
	needed, err := writtenInGo(h.Builtins)
	if err != nil {
		return fmt.Errorf("its copy of jdbg's own classes is malformed: %w", err)
	}
	library := natives.NewLibrary()
	defer library.Close()
	for _, name := range needed {
		if !library.Has(name) {
			return fmt.Errorf("it needs %s, which this jdbg lacks. Replay it with a later release", name)
		}
	}
	return nil
}

// writtenInGo names the methods that a set of builtins leaves to the machine.
func writtenInGo(b recording.Builtins) ([]string, error) {
	names, starts := slices.Clone(b.Intrinsics), false
	for _, file := range [][]byte{b.Helper, b.Math} {
		class, err := classfile.Parse(file)
		if err != nil {
			return nil, err
		}
		for _, method := range class.Methods {
			starts = starts || class.Name == rt.HelperName && method.Name == natives.MainEntry
			if method.Flags.Has(classfile.Native) && !strings.Contains(method.Name, "$") { // which marks an alias
				names = append(names, class.Name+"."+bind.Key(&method))
			}
		}
	}
	if !starts {
		return nil, errors.New("they cannot start a program")
	}
	return names, nil
}

// LastMoment is where a recording of a machine that has halted should end: just before it did.
func (v *VM) LastMoment() world.Moment { return world.StartOf(v.Ticks()) }
