package rt

import (
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/world"
)

// A shortcut is a method of the helper, named like fast$java_util_Arrays$fill,
// that calls run in place of the library's method of that name and descriptor.
// It takes a receiver as an Object, does long inputs in Go, and may pass the rest on.
//
// So no hook sees the code that it skips, and a debugger that has one there
// bypasses it. That changes the ticks which follow, so it is an act in the log,
// and a replay takes the shortcuts that its recording took.

// IsShortcut reports whether a method of the helper takes the place of other code, for speed.
func (m *Method) IsShortcut() bool { return strings.HasPrefix(m.Name, "fast$") }

// standsFor names the library's method whose shortcut m is, if it is one.
func (m *Method) standsFor() (class, name string) {
	if !m.IsShortcut() {
		return "", ""
	}
	if parts := strings.Split(m.Name, "$"); len(parts) > 2 {
		return strings.ReplaceAll(parts[1], "_", "/"), parts[2]
	}
	return "", ""
}

// shortcutOf returns the shortcut of a method of the boot loader, or nil.
func (m *Machine) shortcutOf(class, name, descriptor string, static bool) *Method {
	for _, candidate := range m.helper.shortcuts[class] {
		if !strings.Contains(candidate.Name, name) { // as it seldom does
			continue
		}
		taken := descriptor
		if !static {
			taken = "(Ljava/lang/Object;" + descriptor[1:]
		}
		if _, its := candidate.standsFor(); candidate.Descriptor == taken && its == name {
			return candidate
		}
	}
	return nil
}

// shortcut returns what calls of a method, which need no dispatch, run now: its shortcut or itself.
func (m *Machine) shortcut(method *Method) *Method {
	found := m.shortcutOf(method.Class.Name, method.Name, method.Descriptor, method.IsStatic())
	isFound := func(i uint32) bool { return m.helper.class.Methods[i] == found }
	if found == nil || method.Class.Loader != m.Boot || slices.ContainsFunc(m.helper.bypassed, isFound) {
		return method
	}
	return found
}

// ShortcutAt returns the class of the method that an instruction calls, if that has a shortcut, or else "". It resolves nothing.
func (m *Machine) ShortcutAt(l Location) string {
	if in := &l.Code.Body.Instrs[l.PC]; in.Op >= bytecode.Invokevirtual && in.Op <= bytecode.Invokestatic && !m.IsHelper(l.Code.Pool.Class) {
		index, name, descriptor := l.Code.Body.Pool.Ref(int(in.A))
		if class := l.Code.Body.Pool.Text(index); m.shortcutOf(class, name, descriptor, in.Op == bytecode.Invokestatic) != nil {
			return class
		}
	}
	return ""
}

// Skips reports whether the shortcuts of the class called owner may take the place of code in c.
func Skips(owner string, c *Class) bool {
	if !c.Loader.IsJDK() {
		return false
	}
	among := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(c.Name+";", prefix) })
	}
	switch {
	case c.Name == owner, owner == "java/util/Arrays":
		return c.Name == owner
	case strings.Contains(owner, "/provider/") && among("sun/security/provider/", "com/sun/crypto/provider/", "sun/security/util/ArrayUtil;", "java/lang/invoke/Var"):
		return true
	}
	return among("java/lang/Math;", "java/lang/Byte;", "java/lang/Integer;", "java/lang/Long;", "java/lang/StringUTF16;", "java/nio/ByteOrder;",
		"java/util/Objects;", "jdk/internal/util/Preconditions;", "jdk/internal/util/ArraysSupport;", "jdk/internal/misc/Unsafe;")
}

// IsSkippable reports whether any shortcut Skips code in c.
func (m *Machine) IsSkippable(c *Class) bool {
	for owner := range m.helper.shortcuts {
		if Skips(owner, c) {
			return true
		}
	}
	return false
}

// BypassShortcuts has calls run the library's own code in place of the shortcuts of the classes
// that are chosen, and of no others. It must be called from a posted function, and not in a replay.
func (m *Machine) BypassShortcuts(chosen func(owner string) bool) {
	var numbers []uint32
	for i, method := range m.helper.class.Methods {
		if owner, _ := method.standsFor(); owner != "" && chosen(owner) {
			numbers = append(numbers, uint32(i))
		}
	}
	if !slices.Equal(numbers, m.helper.bypassed) {
		m.note(world.Act{Kind: world.Bypass, Numbers: numbers})
		m.bypass(numbers)
	}
}

// bypass takes the indexes of the helper's methods, and links anew each call that they make a difference to.
func (m *Machine) bypass(numbers []uint32) {
	if slices.ContainsFunc(numbers, func(i uint32) bool { return int(i) >= len(m.helper.class.Methods) }) {
		m.World.Diverge("lacks a shortcut")
	}
	m.helper.bypassed = numbers
	for _, code := range m.Codes[1:] {
		for pc := range code.Instrs {
			in := &code.Instrs[pc]
			if in.Quick != OpCallStatic && in.Quick != OpCallSpecial || m.Methods[in.A].Class.Loader != m.Boot || m.ShortcutAt(Location{code, int32(pc)}) == "" {
				continue
			}
			if callee := m.shortcut(code.Pool.Resolved(int(code.Body.Instrs[pc].A)).Method); callee.ID != in.A {
				m.discardCompiled(code)
				in.A = callee.ID
			}
		}
	}
}
