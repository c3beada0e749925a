package rt

import (
	"slices"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// Link links a class and its supertypes.
func (t *Thread) Link(c *Class) error {
	if c.State >= Linked {
		return nil
	}
	if c.Super != nil {
		if err := t.Link(c.Super); err != nil {
			return err
		}
	}
	for _, super := range c.Interfaces {
		if err := t.Link(super); err != nil {
			return err
		}
	}
	if err := t.verify(c); err != nil {
		return err
	}
	if err := t.Machine.constrainOverrides(c); err != nil {
		return err
	}
	t.Machine.assignConstants(c)
	c.State = Linked
	if hook := t.Machine.Hooks.ClassPrepared; hook != nil {
		hook(t, c)
	}
	return nil
}

func (m *Machine) assignConstants(c *Class) {
	for _, f := range c.Fields {
		if !f.IsStatic() {
			continue
		}
		switch index := f.Attributes.ConstantValue(); {
		case index == 0:
		case IsReference(f.Type):
			m.Store(f.Offset, f.Type, Ref(m.Literal(c.File.Pool.Text(index))))
		default:
			m.Store(f.Offset, f.Type, Value(c.File.Pool.Bits(index)))
		}
	}
}

// Initialize returns nil once the thread may use c: it is initialised, or this thread is initialising it.
func (t *Thread) Initialize(c *Class) error {
	if c.State == Initialized {
		return nil
	}
	return t.initialize(c, Cause{Reason: ByResolution})
}

func (t *Thread) initialize(c *Class, why Cause) error {
	if c.State == Initialized || c.initializer == t {
		return nil
	}
	if err := t.Link(c); err != nil {
		return err
	}
	switch c.State {
	case Linked:
		c.History.Initialized = t.stamp(why)
		if t.initializeWithoutCode(c) {
			return nil
		}
	case Failed:
		return t.refuse(c, why)
	}
	return t.Machine.First("initialize", Ref(c.Mirror))
}

// initializeWithoutCode initialises a class if no initialiser has to run for
// that. It needs no frame, so a full stack cannot make such a class fail, and
// the errors that report a failed class are of this kind.
func (t *Thread) initializeWithoutCode(c *Class) bool {
	if c.State != Linked || c.Initializer() != nil {
		return c.State == Initialized
	}
	for _, super := range c.initializedFirst() {
		if super.State == Linked {
			super.History.Initialized = t.stamp(Cause{Reason: AsSupertype, For: c})
		}
		if !t.initializeWithoutCode(super) {
			return false
		}
	}
	c.State = Initialized
	return true
}

// refuse is the error for using a class that is Failed.
func (t *Thread) refuse(c *Class, why Cause) error {
	death, m := c.History.Death, t.Machine
	t.raising = &Exception{Class: NoClassDefFoundError, Message: "Could not initialize class " + c.String(), evidence: &Unusable{c, t.stamp(why)}}
	// HotSpot describes the failure as it happens, which it cannot do on a full stack.
	const full, overflow = 0.98, "java/lang/StackOverflowError"
	if death.StackUsed > full && m.ClassOf(m.Heap.Get(death.thrown)).Name == overflow {
		if m.Release.BlamesOverflow && death.standIn == 0 {
			death.standIn = m.Heap.NewHandle(m.New(m.BootClass(overflow)).Self)
		}
		t.raising.Cause = death.standIn
		return t.raising
	}
	return m.First("refuseFailedClass", Ref(c.Mirror), Ref(m.Heap.Get(death.thrown)), Ref(m.NewString(death.ThreadName)))
}

// Initializer returns the class's <clinit>, or nil.
func (c *Class) Initializer() *Method { return c.DeclaredMethod("<clinit>", "()V") }

// InitializingThread returns the thread that is initialising c, or nil.
func (c *Class) InitializingThread() *Thread { return c.initializer }

// initializedFirst lists the supertypes that the JVMS initialises before c, in order.
func (c *Class) initializedFirst() []*Class {
	if c.IsInterface() || c.Super == nil {
		return nil
	}
	supers := []*Class{c.Super}
	var visit func(interfaces []*Class)
	visit = func(interfaces []*Class) {
		for _, i := range interfaces {
			if i.State == Initialized && len(i.Interfaces) == 0 || slices.Contains(supers, i) {
				continue
			}
			visit(i.Interfaces)
			if slices.ContainsFunc(i.Methods, func(m *Method) bool { return !m.Flags.Has(classfile.Static | classfile.Abstract) }) {
				supers = append(supers, i)
			}
		}
	}
	visit(c.Interfaces)
	return supers
}

// BeginInitialization claims c for the thread, waiting while another has it.
// It reports false if there turns out to be nothing to do.
func (t *Thread) BeginInitialization(c *Class) (bool, error) {
	switch c.State {
	case Initialized:
		return false, nil
	case Failed:
		return false, t.refuse(c, Cause{Reason: ByResolution})
	case Initializing:
		t.AwaitedClass = c
		return false, t.WaitIn(&c.initWaiters, AwaitingClass)
	}
	c.State, c.initializer = Initializing, t
	t.noteInitializing(c)
	t.mayHoldBack(c)
	return true, nil
}

// InitializeSupertypes initialises what must come before c.
func (t *Thread) InitializeSupertypes(c *Class) error {
	for _, super := range c.initializedFirst() {
		if err := t.initialize(super, Cause{Reason: AsSupertype, For: c}); err != nil {
			return err
		}
	}
	return nil
}

// EndInitialization releases c, as failed if failure is not null.
func (t *Thread) EndInitialization(c *Class, failure heap.Ref) {
	m := t.Machine
	if slices.Contains(t.disowned, c) {
		t.undoInitialization(c)
		return
	}
	c.State, c.initializer = Initialized, nil
	if t.noteInitialized(c, failure); failure != 0 {
		c.State = Failed
		m.revokeProvisionalLinks()
	}
	m.provisional = slices.DeleteFunc(m.provisional, func(link provisionalLink) bool { return link.class == c })
	m.WakeAll(&c.initWaiters)
}

// A provisionalLink is an instruction that was quickened, and so skips the
// initialisation check, while its class was still being initialised. That is
// right only for the initialising thread, so it is undone when another runs.
type provisionalLink struct {
	code  *Code
	pc    int32
	class *Class
}

func (m *Machine) revokeProvisionalLinks() {
	for _, link := range m.provisional {
		link.code.unquicken(link.pc)
		m.discardCompiled(link.code)
	}
	m.provisional = m.provisional[:0]
}
