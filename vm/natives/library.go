// Package natives implements the native methods of the JDK's class library.
//
// Each package below it binds one subject into a bind.Table, and keeps
// whatever state it needs in the closures that it binds, so machines share
// nothing. A native that is not bound throws an UnsatisfiedLinkError that names it.
package natives

import (
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/files"
	"jdbg/vm/natives/host"
	"jdbg/vm/natives/instrument"
	"jdbg/vm/natives/intrinsics"
	"jdbg/vm/natives/lang"
	"jdbg/vm/natives/management"
	"jdbg/vm/natives/network"
	"jdbg/vm/natives/process"
	"jdbg/vm/natives/strictmath"
	"jdbg/vm/natives/zip"
	"jdbg/vm/rt"
)

// Library is the natives of one machine.
type Library struct {
	bind.Table
	agents *instrument.Agents
}

// NewLibrary binds every native.
func NewLibrary() *Library {
	l := &Library{}
	lang.Bind(&l.Table)
	descriptors := host.NewDescriptors()
	l.OnClose(descriptors.CloseAll)
	files.Bind(&l.Table, descriptors)
	network.Bind(&l.Table, descriptors)
	process.Bind(&l.Table, descriptors)
	zip.Bind(&l.Table)
	management.Bind(&l.Table)
	l.agents = instrument.Bind(&l.Table)
	l.Keep(l.agents)
	strictmath.Bind(&l.Table)
	intrinsics.Bind(&l.Table)
	return l
}

// Bind returns the implementation of a method, or nil. Only the JDK's own classes have any.
func (l *Library) Bind(method *rt.Method) rt.Native {
	if !method.Class.Loader.IsJDK() && method.Class.Module.Name != "jdk.attach" { // which the application loader has
		return nil
	}
	return l.Find(method.Class.Name, l.agents.Unwrap(method.Member))
}

// MainEntry is the method of the helper that the main thread starts in.
const MainEntry = "runMain"

// StartMain makes the main thread, which boots the class library and then launches the program.
func StartMain(m *rt.Machine) error {
	const normalPriority = 5
	main := m.New(m.Known.Thread)
	if main.Has("priority") { // its constructor copies this from its parent, which is itself
		main.SetInt("priority", normalPriority)
	}
	t, err := m.NewThread(main.Self, 0)
	if err == nil {
		t.Run(MainEntry, rt.Ref(main.Self))
	}
	return err
}
