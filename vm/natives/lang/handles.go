package lang

import (
	"errors"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// The flags of a MemberName, above its modifiers.
const (
	memberIsMethod        = 0x010000
	memberIsConstructor   = 0x020000
	memberIsField         = 0x040000
	memberCallerSensitive = 0x100000
	memberTrustedFinal    = 0x200000
	memberHidden          = 0x400000
	memberKindShift       = 24
)

// Reference kinds, as in a method handle constant.
const (
	refGetField = iota + 1
	refGetStatic
	refPutField
	refPutStatic
	refInvokeVirtual
	refInvokeStatic
	refInvokeSpecial
	refNewInvokeSpecial
	refInvokeInterface
)

const callerSensitive = "Ljdk/internal/reflect/CallerSensitive;"

func bindMethodHandles(table *bind.Table) {
	target := func(c *rt.Call) error { return c.ReturnLong(int64(c.Fields(0).Int(rt.InjectedTarget))) }
	setTarget := func(c *rt.Call) error { c.Fields(0).SetRef("target", c.Ref(1)); return nil }
	table.Natives("java/lang/invoke/MethodHandleNatives", bind.Methods{
		"init":                      initMember,
		"resolve":                   resolveMember,
		"expand":                    expandMember,
		"getMemberVMInfo":           describeTarget,
		"objectFieldOffset":         target,
		"staticFieldOffset":         target,
		"staticFieldBase":           func(c *rt.Call) error { return c.ReturnRef(c.Fields(0).Ref("clazz")) },
		"setCallSiteTargetNormal":   setTarget,
		"setCallSiteTargetVolatile": setTarget,
		"clearCallSiteContext":      bind.Nothing, // compiled code keeps nothing there
		"getNamedCon":               bind.Nothing, // no constants are offered for cross-checking
	})
	reflective := func(c *rt.Call) error {
		return rt.Throw("java/lang/UnsupportedOperationException", "MethodHandle.%s cannot be invoked reflectively", c.Code.Method.Name)
	}
	table.Natives("java/lang/invoke/MethodHandle", bind.Methods{"invoke": reflective, "invokeExact": reflective})
	accessModes := bind.Methods{}
	for name := range strings.FieldsSeq(accessModeNames) {
		accessModes[name] = reflectiveAccess
	}
	table.Natives("java/lang/invoke/VarHandle", accessModes)
}

const accessModeNames = `get set getVolatile setVolatile getAcquire setRelease getOpaque setOpaque
	compareAndSet compareAndExchange compareAndExchangeAcquire compareAndExchangeRelease
	weakCompareAndSetPlain weakCompareAndSet weakCompareAndSetAcquire weakCompareAndSetRelease
	getAndSet getAndSetAcquire getAndSetRelease getAndAdd getAndAddAcquire getAndAddRelease
	getAndBitwiseOr getAndBitwiseOrAcquire getAndBitwiseOrRelease getAndBitwiseAnd getAndBitwiseAndAcquire getAndBitwiseAndRelease
	getAndBitwiseXor getAndBitwiseXorAcquire getAndBitwiseXorRelease`

// reflectiveAccess is a VarHandle's method when reflection calls it. Instructions are linked past it.
func reflectiveAccess(c *rt.Call) error {
	if c.Release.RefusesReflectiveAccessModes {
		return rt.Throw("java/lang/UnsupportedOperationException", "VarHandle access mode methods cannot be invoked reflectively")
	}
	return rt.Throw("java/lang/UnsatisfiedLinkError", "'%s'", rt.Signature(c.Code.Method.String(), c.Code.Method.Descriptor))
}

// unsafeOffset is a field's offset from the object, or the mirror, that Unsafe is given with it.
func unsafeOffset(c *rt.Call, f *rt.Field) int64 {
	c.Expose(f)
	if f.IsStatic() {
		return int64(f.Offset - f.Class.Mirror.Addr())
	}
	return int64(f.Offset)
}

func nameField(c *rt.Call, member rt.Object, f *rt.Field, setter bool) {
	kind := int32(refGetField)
	if f.IsStatic() {
		kind = refGetStatic
	}
	if setter {
		kind += refPutField - refGetField
	}
	flags := int32(f.Flags) | memberIsField | kind<<memberKindShift
	if f.IsTrustedFinal() {
		flags |= memberTrustedFinal
	}
	member.SetInt("flags", flags)
	member.SetRef("clazz", f.Class.Mirror)
	member.SetInt(rt.InjectedTarget, int32(unsafeOffset(c, f)))
}

// nameMethod fills in a MemberName for a method found in class named. With dispatch, a call may select an override.
func nameMethod(member rt.Object, named *rt.Class, m *rt.Method, dispatch bool) {
	flags, kind, holder := int32(m.Flags)|memberIsMethod, int32(refInvokeSpecial), m.Class
	switch {
	case m.IsStatic():
		kind = refInvokeStatic
	case m.Name == "<init>":
		flags ^= memberIsMethod | memberIsConstructor
	case !dispatch || !m.IsVirtual() || (m.Flags | m.Class.Flags).Has(classfile.Final):
	case m.Class.IsInterface() && named.IsInterface():
		kind = refInvokeInterface
	case m.Class.IsInterface():
		kind, holder = refInvokeVirtual, named
	default:
		kind = refInvokeVirtual
	}
	if m.HasJDKAnnotation(callerSensitive) {
		flags |= memberCallerSensitive
	}
	member.SetInt("flags", flags|kind<<memberKindShift)
	member.SetRef("clazz", holder.Mirror)
	member.SetInt(rt.InjectedTarget, int32(m.Record))
}

func initMember(c *rt.Call) error {
	if c.ClassOf(c.Ref(1)).Name == fieldClass {
		nameField(c, c.Fields(0), reflectedField(c, c.Ref(1)), false)
	} else if method := reflectedMethod(c, c.Ref(1)); !method.IsPolymorphic() {
		nameMethod(c.Fields(0), method.Class, method, true)
	}
	return nil
}

// descriptorOf reads a MemberName's type: a Class, a MethodType or a descriptor.
func descriptorOf(c *rt.Call, typ heap.Ref) string {
	switch c.ClassOf(typ) {
	case c.Known.Class:
		return c.Mirrored(typ).Descriptor()
	case c.Known.String:
		return c.UTFString(typ)
	}
	var descriptor strings.Builder
	descriptor.WriteByte('(')
	for _, param := range c.Refs(c.Object(typ).Ref("ptypes")) {
		descriptor.WriteString(c.Mirrored(param).Descriptor())
	}
	descriptor.WriteByte(')')
	descriptor.WriteString(c.Mirrored(c.Object(typ).Ref("rtype")).Descriptor())
	return descriptor.String()
}

func resolveMember(c *rt.Call) error {
	member, speculative := c.Fields(0), c.Bool(3)
	if member.Int(rt.InjectedTarget) != 0 {
		return c.ReturnRef(member.Self)
	}
	class := c.Mirrored(member.Ref("clazz"))
	if class == nil || member.Ref("name") == 0 || member.Ref("type") == 0 {
		return rt.Throw(rt.IllegalArgumentException, "nothing to resolve")
	}
	if err := c.Thread.Link(class); err != nil {
		return err
	}
	err := lookUpMember(c, member, class)
	if _, failed := errors.AsType[*rt.Exception](err); failed && speculative {
		return c.ReturnRef(0)
	}
	return c.ReturnRefOr(member.Self, err)
}

func lookUpMember(c *rt.Call, member rt.Object, class *rt.Class) error {
	name, descriptor := c.UTFString(member.Ref("name")), descriptorOf(c, member.Ref("type"))
	kind := member.Int("flags") >> memberKindShift & 0xf
	if member.Int("flags")&memberIsField != 0 {
		field := class.LookupField(name, descriptor)
		if field == nil {
			return c.NoSuchField(class, name, descriptor)
		}
		nameField(c, member, field, kind >= refPutField)
		return nil
	}
	method := class.LookupMethod(name, descriptor)
	switch {
	case method == nil:
		return rt.NoSuchMethod(class, name, descriptor)
	case method.IsStatic() && (kind == refInvokeSpecial || kind == refInvokeInterface):
		return rt.NotAnInstanceMethod(method, descriptor)
	case method.IsStatic() != (kind == refInvokeStatic):
		return rt.WrongStaticness(method, descriptor)
	case kind == refInvokeInterface && !class.IsInterface(), kind == refInvokeVirtual && class.IsInterface():
		return rt.WrongClassKind(class)
	}
	if kind == refInvokeSpecial {
		if err := rt.CheckSpecial(class, class, method); err != nil {
			return err
		}
	}
	if caller := c.Mirrored(c.Ref(1)); caller != nil {
		if err := c.Thread.CheckMemberAccess(caller, class, method.Class, method.Member); err != nil {
			return err
		}
	}
	nameMethod(member, class, method, kind == refInvokeVirtual || kind == refInvokeInterface)
	return nil
}

// describeTarget serves the library's assertions: an index, negative if a call needs no dispatch, and what it is an index into.
func describeTarget(c *rt.Call) error {
	member := c.Fields(0)
	index, target := int64(member.Int(rt.InjectedTarget)), member.Self
	switch kind := member.Int("flags") >> memberKindShift & 0xf; {
	case kind <= refPutStatic:
		target = member.Ref("clazz")
	case kind != refInvokeVirtual && kind != refInvokeInterface:
		index = -1
	}
	return c.ReturnRef(c.NewArrayOf(c.Known.Object, []heap.Ref{c.Box('J', rt.Long(index)), target}))
}

// expandMember supplies the name and type of a MemberName that the machine made.
func expandMember(c *rt.Call) error {
	member := c.Fields(0)
	if member.Int("flags")&memberIsField != 0 || member.Int(rt.InjectedTarget) == 0 {
		return nil // the library names those itself
	}
	method := c.MethodOfRecord(heap.Addr(member.Int(rt.InjectedTarget)))
	if member.Ref("name") == 0 {
		member.SetRef("name", c.Literal(method.Name))
	}
	if member.Ref("type") == 0 {
		member.SetRef("type", c.NewUTFString(method.Descriptor))
	}
	return nil
}
