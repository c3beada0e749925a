package host

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sys/unix"

	"jdbg/vm/rt"
)

// IOException is the class of most failures.
const IOException = "java/io/IOException"

// Errno finds the system's error number in err: 0 for nil, and EIO if it has none.
func Errno(err error) unix.Errno {
	if errno, ok := errors.AsType[unix.Errno](err); ok || err == nil {
		return errno
	}
	return unix.EIO
}

// Strerror words an error as the C library does. Go has the same texts, but for their first letter.
func Strerror(err error) string {
	errno := Errno(err)
	if errno == 0 {
		return "Success"
	}
	if unix.ErrnoName(errno) == "" {
		return fmt.Sprintf("Unknown error %d", errno)
	}
	text := errno.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

// Throw is the error that throws class with the system's message, or nil if err is.
func Throw(class string, err error) error {
	if err == nil {
		return nil
	}
	return &rt.Exception{Class: class, Message: Strerror(err)}
}

// IOError is Throw for an IOException.
func IOError(err error) error { return Throw(IOException, err) }

// Plain strips an error of Go's os package down to its number, which a log can hold.
func Plain(err error) error {
	if err == nil {
		return nil
	}
	return Errno(err)
}
