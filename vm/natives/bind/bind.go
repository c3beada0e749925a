// Package bind is the table that ties methods of the class library to Go.
package bind

import (
	"maps"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// Methods maps methods to their implementations. A key is a name and a
// descriptor without packages, "open0(LString;Z)V", or a bare name, which
// serves every descriptor that has no key of its own.
type Methods map[string]rt.Native

// Table holds one machine's natives. The zero value is empty.
type Table struct {
	natives, intrinsics map[string]Methods
	allowed             map[string]bool // the intrinsics that may replace bytecode; nil for all
	halters, closers    []func()
	state               []any
}

// Natives binds methods of a class, in the releases where they are native.
func (t *Table) Natives(class string, methods Methods) { add(&t.natives, class, methods) }

// Intrinsics binds methods whether or not they have bytecode. Each then costs
// one tick, so a recording names those that it was made with, and none may ever be removed.
func (t *Table) Intrinsics(class string, methods Methods) { add(&t.intrinsics, class, methods) }

// IntrinsicNames lists them, in order.
func (t *Table) IntrinsicNames() (names []string) {
	for class, methods := range t.intrinsics {
		for method := range methods {
			names = append(names, class+"."+method)
		}
	}
	slices.Sort(names)
	return names
}

// Has reports whether a method is bound, given as its class, a dot and its key.
func (t *Table) Has(name string) bool {
	class, key, _ := strings.Cut(name, ".")
	bare, _, _ := strings.Cut(key, "(")
	return slices.ContainsFunc([]Methods{t.intrinsics[class], t.natives[class]}, func(m Methods) bool { return m[key] != nil || m[bare] != nil })
}

// OnlyIntrinsics lets every other method that has bytecode run it.
func (t *Table) OnlyIntrinsics(names []string) {
	t.allowed = map[string]bool{}
	for _, name := range names {
		t.allowed[name] = true
	}
}

func add(classes *map[string]Methods, class string, methods Methods) {
	if *classes == nil {
		const aboutAll = 200 // growing the map shows in start-up time
		*classes = make(map[string]Methods, aboutAll)
	}
	if known := (*classes)[class]; known != nil {
		methods = maps.Clone(methods) // it may serve other classes too
		maps.Copy(methods, known)
	}
	(*classes)[class] = methods
}

// Keep registers a pointer to state that natives change outside the world's operations, so that checkpoints hold it.
func (t *Table) Keep(state any) { t.state = append(t.state, state) }

// State lists what Keep was given.
func (t *Table) State() []any { return t.state }

// OnClose registers what to do when the machine is closed.
func (t *Table) OnClose(f func()) { t.closers = append(t.closers, f) }

// OnHalt registers what to undo outside the process as the program ends, since a process that exits does not Close.
func (t *Table) OnHalt(f func()) { t.halters = append(t.halters, f) }

// Halted tells the natives that the program has ended.
func (t *Table) Halted() {
	for _, f := range t.halters {
		f()
	}
}

// Close releases what the natives hold.
func (t *Table) Close() {
	for _, f := range t.closers {
		f()
	}
}

// Find returns the implementation of a method of the class library, or nil.
func (t *Table) Find(class string, method *classfile.Member) rt.Native {
	native := t.intrinsics[class].find(method)
	switch isNative := method.Flags.Has(classfile.Native); {
	case isNative && native == nil:
		return t.natives[class].find(method)
	case !isNative && native != nil && t.allowed != nil && !t.allowed[class+"."+Key(method)] && !t.allowed[class+"."+method.Name]:
		return nil
	}
	return native
}

func (methods Methods) find(method *classfile.Member) rt.Native {
	if methods == nil {
		return nil
	}
	if native := methods[Key(method)]; native != nil {
		return native
	}
	return methods[method.Name]
}

// Key is a method's full key in Methods.
func Key(method *classfile.Member) string {
	key := append(make([]byte, 0, 64), method.Name...)
	for rest := method.Descriptor; ; {
		before, after, found := strings.Cut(rest, "L")
		if key = append(key, before...); !found {
			return string(key)
		}
		class, remaining, _ := strings.Cut(after, ";")
		key = append(append(append(key, 'L'), class[strings.LastIndexByte(class, '/')+1:]...), ';')
		rest = remaining
	}
}

// Nothing implements a native that has nothing to do in this machine, such as one that caches JNI identifiers.
func Nothing(*rt.Call) error { return nil }

// Constant implements a native whose true answer is always v.
func Constant(v rt.Value) rt.Native { return func(c *rt.Call) error { return c.Return(v) } }
