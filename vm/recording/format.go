// Package recording keeps a world's log in a file, so that a run can be replayed elsewhere.
//
// A file is a signature and then records, each with its own checksums: a header,
// any number of blocks of entries, and an end. One that was cut short is good up
// to its last whole record. docs/recordings.md has the format.
package recording

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"jdbg/vm/classpath"
	"jdbg/vm/options"
)

const (
	signature = "jdbg recording, format "
	// Format is the version that is written.
	Format = 1

	prefixSize   = 9 // a record's kind and length, and their checksum
	checksumSize = 4
)

// The kinds of record.
const (
	headerRecord  = 'H'
	entriesRecord = 'L'
	endRecord     = 'E'
)

// Header is what a replay needs before it starts, and what it depends on.
type Header struct {
	Library Library
	// Revision numbers the rules by which the machine counts ticks and questions the world.
	Revision int
	Builtins Builtins
	Options  *options.Options
}

// Builtins are the parts of jdbg that decide how many ticks a program takes, and that change from release to release.
type Builtins struct {
	Helper, Math []byte   // class files
	Intrinsics   []string // the library's methods that are natives, as CLASS.KEY
}

// Library tells one build of the class library from another.
type Library struct {
	Version string
	Size    int64  // of lib/modules
	Index   uint32 // the checksum of its start, which has every resource's name and size
}

// LibraryOf identifies a JDK's class library.
func LibraryOf(jdk classpath.JDK) (Library, error) {
	const indexSize = 2 << 20
	file, err := os.Open(jdk.Modules())
	if err != nil {
		return Library{}, err
	}
	defer func() { _ = file.Close() }()
	sum := crc32.NewIEEE()
	if _, err = io.Copy(sum, io.LimitReader(file, indexSize)); err != nil {
		return Library{}, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	return Library{jdk.Version, size, sum.Sum32()}, err
}

// Check returns the reason, if there is one, why a JDK cannot replay the recording.
func (h Header) Check(jdk classpath.JDK) error {
	switch library, err := LibraryOf(jdk); {
	case err != nil:
		return err
	case library.Version != h.Library.Version:
		return fmt.Errorf("it was recorded on JDK %s, and %s is JDK %s. Name the right one with --jdk", h.Library.Version, jdk.Home, jdk.Version)
	case library != h.Library:
		return fmt.Errorf("it was recorded on another build of JDK %s than %s. Name the right one with --jdk", jdk.Version, jdk.Home)
	}
	return nil
}
