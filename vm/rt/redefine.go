package rt

import (
	"bytes"
	"fmt"
	"slices"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// Redefinition gives a class a new class file, and with it a new Pool. Its
// Methods keep their identity and get new Code. A frame keeps the Code that it
// has, unless the new code does just the same, in which case it moves over.
//
// Methods may come and go. One that is removed stays callable, as it last was,
// by the lambdas and old frames that still refer to it. One that is added and
// could be overridden takes a spare slot: a shape cannot grow, so each class of
// the program ends its part of the virtual table with a few.
type Redefinition struct {
	Class *Class
	Data  []byte // kept, so never a view of a Java array
	Base  []byte // what a retransformation starts from, if not Data
}

// The messages of the UnsupportedOperationExceptions with which Redefine refuses a change.
const (
	RefusedHierarchy       = "class redefinition failed: attempted to change superclass or interfaces"
	RefusedFields          = "class redefinition failed: attempted to change the schema (add/remove fields)"
	RefusedClassModifiers  = "class redefinition failed: attempted to change the class modifiers"
	RefusedMethodModifiers = "class redefinition failed: attempted to change method modifiers"
	RefusedAddedMethod     = "class redefinition failed: attempted to add more overridable methods than the class has room for"
)

// UnmodifiableClass is what Redefine throws for a class that has no class file to replace.
const UnmodifiableClass = "java/lang/instrument/UnmodifiableClassException"

const spareVirtualSlots = 16

// IsModifiable reports whether Redefine accepts the class.
func (m *Machine) IsModifiable(c *Class) bool { return c.File != nil && !c.Hidden && !m.IsHelper(c) }

// IsObsolete reports whether a redefinition has replaced the code, or removed its method.
func (c *Code) IsObsolete() bool { return c.Method.Code != c || c.Pool != c.Method.Class.Pool }

// Redefine applies all of the redefinitions, or fails and applies none. Like
// any operation, it may first need Java to load what the verifier asks about.
func (t *Thread) Redefine(redefinitions []Redefinition) error {
	files := make([]*classfile.Class, len(redefinitions))
	for i, r := range redefinitions {
		var err error
		if files[i], err = t.checkRedefinition(r); err != nil {
			return err
		}
	}
	for i, r := range redefinitions {
		if r.Class.Bytes = r.Base; r.Base == nil {
			r.Class.Bytes = r.Data
		}
		t.Machine.redefine(r.Class, files[i])
	}
	return nil
}

func (t *Thread) checkRedefinition(r Redefinition) (*classfile.Class, error) {
	m, c := t.Machine, r.Class
	if !m.IsModifiable(c) {
		return nil, Throw(UnmodifiableClass, "%v", c)
	}
	file, err := classfile.ParseChecked(r.Data, classfile.Rules{MaxMajor: m.JDK.MaxMajor(), Preview: m.Options.Preview || c.Loader.IsJDK()})
	if err != nil {
		return nil, asException(err)
	}
	if file.Name != c.Name {
		return nil, Throw(NoClassDefFoundError, "%s (wrong name: %s)", c.Name, file.Name)
	}
	if why := c.refuses(file); why != "" {
		return nil, Throw("java/lang/UnsupportedOperationException", "%s", why)
	}
	revised := *c
	revised.File, revised.verifying = file, nil
	if err := m.checkInheritance(&revised); err != nil {
		return nil, err
	}
	return file, t.verify(&revised)
}

func (c *Class) refuses(file *classfile.Class) string {
	sameField := func(a, b classfile.Member) bool {
		return a.Name == b.Name && a.Descriptor == b.Descriptor && a.Flags == b.Flags
	}
	switch old := c.File; {
	case file.Super != old.Super || !slices.Equal(file.Interfaces, old.Interfaces):
		return RefusedHierarchy
	case file.Flags != old.Flags:
		return RefusedClassModifiers
	case !slices.EqualFunc(file.Fields, old.Fields, sameField):
		return RefusedFields
	}
	room := 0
	for _, method := range c.vtable {
		if method.isSpareOf(c) {
			room++
		}
	}
	for i := range file.Methods {
		method := &Method{Member: &file.Methods[i], Class: c}
		old := c.DeclaredMethod(method.Name, method.Descriptor)
		// javac numbers lambdas, so one name can pass from a static one to one that is not.
		if old != nil && old.Flags != method.Flags && (!old.Flags.Has(classfile.Synthetic) || old.IsVirtual() || method.IsVirtual()) {
			return RefusedMethodModifiers
		}
		if old == nil && method.needsSlot() && !slices.ContainsFunc(c.vtable, method.sharesSlotWith) {
			if room--; room < 0 {
				return RefusedAddedMethod
			}
		}
	}
	return ""
}

func (m *Method) sharesSlotWith(inherited *Method) bool {
	return m.isVisible() && inherited.isVisible() && m.hasSignatureOf(inherited)
}

func (m *Method) needsSlot() bool {
	return m.IsVirtual() && !m.Class.IsInterface() && !(m.Flags | m.Class.Flags).Has(classfile.Final)
}

// spareSlots returns the entries that end a class's own part of the virtual table.
func (c *Class) spareSlots() []*Method {
	if c.Loader.isTrusted() || c.Hidden || c.Flags.Has(classfile.Final) {
		return nil
	}
	return slices.Repeat([]*Method{{Member: &classfile.Member{}, Class: c}}, spareVirtualSlots)
}

func (m *Method) isSpareOf(c *Class) bool { return m.Name == "" && m.Class == c }

// removedMethod returns a method that c or a superclass once had, or nil.
func (c *Class) removedMethod(name, descriptor string) *Method {
	for class := range c.Ancestry() {
		for _, method := range class.removed {
			if method.Is(name, descriptor) {
				return method
			}
		}
	}
	return nil
}

func (m *Machine) redefine(c *Class, file *classfile.Class) {
	known := c.methodsEver()
	var methods, changed []*Method // changed: added or removed
	var replaced []*Code
	for i := range file.Methods {
		member := &file.Methods[i]
		method := &Method{Class: c}
		if at := slices.IndexFunc(known, func(old *Method) bool {
			return old.Is(member.Name, member.Descriptor) && old.Flags == member.Flags
		}); at >= 0 {
			method = known[at]
			known = slices.Delete(known, at, at+1)
		} else {
			m.registerMethod(method)
		}
		if !slices.Contains(c.Methods, method) {
			changed = append(changed, method)
		}
		if method.Member != nil && m.rewritesIntrinsic(method, member) {
			method.rewritten = true
			m.discardAllCompiled() // any of it may have expanded the method
		}
		if method.Code != nil {
			replaced = append(replaced, method.Code)
			m.discardCompiled(method.Code)
		}
		method.Member, method.Code, methods = member, nil, append(methods, method)
	}
	for _, method := range known {
		if !slices.Contains(c.removed, method) {
			_, _ = m.Prepare(method) // while the class still has its pool; verification has shown that this works
			changed = append(changed, method)
		}
	}
	c.File, c.verifying = file, nil
	old := c.Pool
	c.Pool = m.newPool(c)
	m.inheritCallSites(c.Pool, old, replaced)
	m.supersede(old, replaced)
	for i := range file.Fields {
		c.Fields[i].Member = &file.Fields[i]
	}
	family := m.family(c)
	if len(changed) > 0 {
		c.Methods, c.removed = methods, known
		m.redispatch(family, changed)
	}
	for _, member := range family { // which makes reflection drop what it has cached
		mirror := m.Object(member.Mirror)
		mirror.SetInt("classRedefinedCount", mirror.Int("classRedefinedCount")+1)
	}
	m.migrateFrames(replaced)
	if m.Hooks.ClassRedefined != nil {
		m.Hooks.ClassRedefined(c)
	}
}

func (m *Machine) rewritesIntrinsic(method *Method, revised *classfile.Member) bool {
	return !method.rewritten && !method.Flags.Has(classfile.Native) && m.runners.Bind(method) != nil && !bytes.Equal(method.Member.Code().Bytes, revised.Code().Bytes)
}

func (m *Machine) discardAllCompiled() {
	for _, code := range m.Codes[1:] {
		m.discardCompiled(code)
	}
}

// family lists a class and then its loaded subtypes, each after its superclass.
func (m *Machine) family(c *Class) []*Class {
	var subtypes []*Class
	for _, other := range m.Classes[1:] {
		if other != c && other.State >= Loaded && other.IsSubtypeOf(c) {
			subtypes = append(subtypes, other)
		}
	}
	slices.SortStableFunc(subtypes, func(a, b *Class) int { return a.depth - b.depth })
	return append([]*Class{c}, subtypes...)
}

// redispatch makes calls find their targets afresh, after the first class of a family gained or lost methods.
func (m *Machine) redispatch(family []*Class, changed []*Method) {
	c := family[0]
	m.discardAllCompiled() // any of it may have assumed where a call goes
	for i, method := range c.methodsEver() {
		method.Index = int32(i)
	}
	for _, member := range family {
		m.rebuildVTable(member)
		for _, super := range member.AllInterfaces {
			if table := m.Heap.U32(m.findSupertype(member.Shape, super) + 4); *table != 0 {
				*table = uint32(m.newInterfaceTable(super))
			}
		}
	}
	for _, method := range c.removed {
		method.Overridden = true // its slot may hold another now
	}
	for _, method := range c.methodsEver() {
		m.describeDispatch(method)
	}
	for _, code := range m.Codes[1:] {
		if code.Body != nil && !code.Method.Class.Loader.isTrusted() {
			code.unlinkCalls(c, changed)
		}
	}
}

func (m *Machine) rebuildVTable(c *Class) {
	if c.IsInterface() {
		return
	}
	c.vtable = slices.Clone(c.vtable)
	inherited := 0
	if c.Super != nil {
		inherited = copy(c.vtable, c.Super.vtable)
	}
	for _, method := range c.Methods {
		if !method.IsVirtual() {
			continue
		}
		for i, old := range c.vtable[:inherited] {
			if method.hasSignatureOf(old) && method.takeSlot(i) {
				c.vtable[i], old.Overridden = method, true
			}
		}
		if method.VTableSlot == 0 && method.needsSlot() {
			i := slices.IndexFunc(c.vtable, func(entry *Method) bool { return entry.isSpareOf(c) })
			c.vtable[i], method.VTableSlot = method, int32(ShapeVTable+4*i)
		}
	}
	for i, method := range c.vtable {
		*m.Heap.U32(heap.Addr(c.Shape) + ShapeVTable + 4*heap.Addr(i)) = uint32(method.Record)
	}
}

// unlinkCalls undoes the resolution of the calls that may have a new target among some methods of c.
func (code *Code) unlinkCalls(c *Class, methods []*Method) {
	pool := code.Pool
	for pc, in := range code.Body.Instrs {
		if tag := pool.File.Pool.Tag(int(in.A)); !in.Op.IsInvoke() || tag == classfile.TagInvokeDynamic {
			continue
		}
		classIndex, name, descriptor := pool.File.Pool.Ref(int(in.A))
		if !slices.ContainsFunc(methods, func(m *Method) bool { return m.Is(name, descriptor) }) {
			continue
		}
		named := pool.Resolved(classIndex)
		if named == nil || !named.Class.IsSubtypeOf(c) && !pool.Class.IsSubtypeOf(c) {
			continue
		}
		if linked := pool.Resolved(int(in.A)); linked == nil || linked.Class != nil && linked.Method.IsVirtual() {
			pool.setEntry(int(in.A), nil)
		}
		code.unquicken(int32(pc))
	}
}

// migrateFrames moves the frames of replaced code that has not really changed to its replacement.
func (m *Machine) migrateFrames(replaced []*Code) {
	for _, t := range m.Threads {
		for i := range t.Frames {
			frame := &t.Frames[i]
			if frame.Flags&Compiled != 0 || !slices.Contains(replaced, frame.Code) {
				continue
			}
			if code, err := m.Prepare(frame.Code.Method); err == nil && equivalent(frame.Code, code) {
				frame.Code = code
			}
		}
	}
}

// equivalent reports whether two versions of a method differ only in where their constants lie, and in debugging tables.
func equivalent(a, b *Code) bool {
	if a.Body == nil || b.Body == nil {
		return a.Body == b.Body
	}
	return a.StackBase == b.StackBase && a.FrameSize == b.FrameSize && a.normalForm() == b.normalForm()
}

func (c *Code) normalForm() string {
	var text []byte
	for _, in := range c.Body.Instrs {
		var operand any = in.A
		if in.Op.UsesPool() {
			operand = spellConstant(c.Pool.File, int(in.A), 0)
		}
		text = fmt.Appendln(text, in.Op, operand, in.B)
	}
	for _, h := range c.Body.Handlers {
		text = fmt.Appendln(text, h.Start, h.End, h.Target, c.Pool.File.Pool.Text(h.CatchType))
	}
	return string(fmt.Appendln(text, c.Body.Switches))
}

func spellConstant(file *classfile.Class, index, depth int) string {
	const deepest = 3 // a dynamic constant can be its own argument
	switch pool := &file.Pool; pool.Tag(index) {
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		class, name, descriptor := pool.Ref(index)
		return fmt.Sprintln(pool.Text(class), name, descriptor)
	case classfile.TagMethodHandle:
		kind, ref := pool.MethodHandle(index)
		return fmt.Sprint(kind, spellConstant(file, ref, depth))
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		which, name, descriptor := pool.Dynamic(index)
		bootstrap := file.BootstrapMethods()[which]
		text := name + descriptor + spellConstant(file, bootstrap.Handle, depth)
		for _, arg := range bootstrap.Args {
			if depth < deepest {
				text += spellConstant(file, arg, depth+1)
			}
		}
		return text
	default:
		return fmt.Sprintf("%v %q %d", pool.Tag(index), pool.Text(index), pool.Bits(index))
	}
}

// methodsEver returns a new list of the class's methods, and then those that a redefinition removed.
func (c *Class) methodsEver() []*Method { return slices.Concat(c.Methods, c.removed) }
