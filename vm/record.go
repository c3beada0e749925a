package vm

import (
	"crypto/sha256"
	"fmt"

	"jdbg/vm/classpath"
	"jdbg/vm/natives"
	"jdbg/vm/recording"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// tickRevision is raised by any change to what a program's ticks, stack depths or questions to the world are.
// The embedded classes and the list of intrinsics need no such care: they are part of Fingerprint.
const tickRevision = 1

// Fingerprint stands for all that a recording depends on in jdbg.
func Fingerprint() string {
	library := natives.NewLibrary()
	defer library.Close()
	sum := sha256.Sum256(fmt.Append(rt.EmbeddedClasses(), library.IntrinsicNames()))
	return fmt.Sprintf("%d.%x", tickRevision, sum[:4])
}

// CreateRecording starts a file for the run that config describes. Make it that World's Record.
func CreateRecording(path string, config Config) (*recording.Writer, error) {
	library, err := recording.LibraryOf(config.JDK)
	if err != nil {
		return nil, err
	}
	return recording.Create(path, recording.Header{Library: library, Machine: Fingerprint(), Options: config.Options})
}

// OpenRecording reads a file, and returns it with the configuration that replays it on a JDK.
func OpenRecording(path string, jdk classpath.JDK) (*recording.Recording, Config, error) {
	r, err := recording.Open(path)
	if err == nil {
		err = r.Check(jdk, Fingerprint())
	}
	if err != nil {
		return nil, Config{}, fmt.Errorf("cannot replay %s: %w", path, err)
	}
	o := *r.Options // less what would reach outside the replay
	o.JDWP, o.DAP, o.AwaitEditor, o.Record, o.PerfMap = "", "", false, "", false
	return r, Config{JDK: jdk, Options: &o, World: world.Config{Replay: r.Log}}, nil
}

// LastMoment is where a recording of a machine that has halted should end: just before it did.
func (v *VM) LastMoment() world.Moment { return world.StartOf(v.Ticks()) }
