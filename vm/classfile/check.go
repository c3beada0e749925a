package classfile

import "fmt"

// Check reports whether a JVM that supports class files up to maxMajor would
// refuse the class for its version. Any error is an *Error.
func (c *Class) Check(name string, maxMajor uint16, _ bool) error {
	if c.Major > maxMajor {
		return &Error{Class: "java/lang/UnsupportedClassVersionError", Message: fmt.Sprintf(
			"%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
				"this version of the Java Runtime only recognizes class file versions up to %d.0", name, c.Major, c.Minor, maxMajor)}
	}
	return nil
}
