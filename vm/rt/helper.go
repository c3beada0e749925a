package rt

import (
	"cmp"
	_ "embed"
	"strings"

	"jdbg/vm/classfile"
)

// The helper is a Java class that jdbg brings along. It holds the
// sequences that must call Java midway, over natives that do the work. Its
// frames are hidden from stack traces, caller checks and stepping. So are
// those of its one companion, which holds arithmetic and is loaded on demand.

//go:generate sh helper/build.sh
//go:embed helper/VMHelper.class
var helperClassFile []byte

//go:embed helper/VMMath.class
var mathClassFile []byte

const (
	// HelperName is the helper class, for binding its natives.
	HelperName   = "java/lang/VMHelper"
	mathName     = "java/lang/VMMath"
	helperSource = "jdbg"
)

// OwnClasses are the files of the helper and its companion. Their ticks are part
// of every run, so a replay uses those that its recording was made with.
type OwnClasses struct{ Helper, Math []byte }

// EmbeddedClasses returns those of this jdbg, which must not be changed.
func EmbeddedClasses() OwnClasses { return OwnClasses{helperClassFile, mathClassFile} }

type helper struct {
	class     *Class
	methods   map[string]*Method
	shortcuts map[string][]*Method // by the class whose methods they stand in for
	bypassed  []uint32             // see BypassShortcuts
}

func (m *Machine) loadHelper() error {
	c, err := m.parse(Definition{Loader: m.Boot, Name: HelperName, Data: m.config.Classes.Helper, Source: helperSource})
	if err != nil {
		return err
	}
	if err := m.completeBoot(c); err != nil {
		return err
	}
	c.State = Initialized // it has no static state
	m.helper = helper{class: c, methods: make(map[string]*Method, len(c.Methods)), shortcuts: map[string][]*Method{}}
	for _, method := range c.Methods {
		m.helper.methods[method.Name] = method
		if class, _ := method.standsFor(); class != "" {
			m.helper.shortcuts[class] = append(m.helper.shortcuts[class], method)
		}
	}
	return nil
}

// Helper returns a method of the helper class, which overloads no name.
func (m *Machine) Helper(name string) *Method {
	method := m.helper.methods[name]
	if method == nil {
		panic("the helper class has no method " + name)
	}
	return method
}

// newHiddenNative makes a static native of the helper class that its class file does not declare.
func (m *Machine) newHiddenNative(name, descriptor string, native Native) *Method {
	method := &Method{Member: &classfile.Member{Flags: classfile.Static | classfile.Native, Name: name, Descriptor: descriptor}, Class: m.helper.class}
	m.registerMethod(method)
	code, _ := m.Prepare(method) // only bytecode can fail
	code.Native = native
	return method
}

// hiddenNative returns the one hidden native of a name, which takes no arguments.
func (m *Machine) hiddenNative(name string, native Native) *Method {
	if m.helper.methods[name] == nil {
		m.helper.methods[name] = m.newHiddenNative(name, "()V", native)
	}
	return m.helper.methods[name]
}

// IsOwnClass reports whether an internal name is that of the helper or its companion, which programs may not look up.
func IsOwnClass(name string) bool { return name == HelperName || name == mathName }

// IsHelper reports whether c is the helper class or its companion.
func (m *Machine) IsHelper(c *Class) bool { return c.isHelper }

// moreExact returns the method that Math calls in place of one of StrictMath.
func (m *Machine) moreExact(strict *Method) *Method {
	switch strict.Name {
	case "tanh", "cbrt":
		if !m.Release.RoundsTanhAndCbrt {
			break
		}
		fallthrough
	case "sin", "cos", "tan", "exp", "log", "log10", "pow":
		return cmp.Or(m.BootClass(mathName).DeclaredMethod(strict.Name, strict.Descriptor), strict) // a recording's companion may lack it
	}
	return strict
}

// aliased returns the method that a method of the helper stands for, if it is an alias.
//
// javac would not let the helper call the library's private methods, so it
// declares natives named like java_lang_Thread$exit, with "new" for a
// constructor. A receiver is their first parameter. Calls go straight to the
// method of that name whose parameters match, or else to the only one that
// takes as many slots.
func (m *Machine) aliased(alias *Method) *Method {
	class, name, ok := strings.Cut(alias.Name, "$")
	if !ok || alias.IsShortcut() {
		return alias
	}
	if name, _, _ = strings.Cut(name, "$"); name == "new" {
		name = "<init>"
	}
	found := alias
	for _, method := range m.BootClass(strings.ReplaceAll(class, "_", "/")).Methods {
		if method.Name == name && method.ArgSlots() == alias.ArgSlots() {
			if found = method; strings.HasSuffix(alias.Descriptor, method.Descriptor[1:]) {
				break
			}
		}
	}
	return found
}

// IsPlumbing reports whether caller checks look through a frame: it only passes a call on.
func (m *Machine) IsPlumbing(code *Code) bool {
	method := code.Method
	switch class := method.Class; {
	case m.IsHelper(class), class.Loader.IsReflective():
		return true
	case class.Loader != m.Boot:
		return false
	case class.Name == "java/lang/reflect/Method":
		return method.Name == "invoke"
	case code.Hidden && method.HasJDKAnnotation("Ljava/lang/invoke/LambdaForm$Compiled;"):
		return true
	}
	for class := range method.Class.Ancestry() {
		if class.Name == "jdk/internal/reflect/MethodAccessorImpl" {
			return true
		}
	}
	return false
}
