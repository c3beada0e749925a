package jdwp

import (
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// The commands that describe types and methods.

func (x *exchange) writeSignature(c *rt.Class, withGeneric bool) {
	if x.out.name(signature(c)); withGeneric {
		x.out.name(genericSignature(c))
	}
}

func classSignature(x *exchange, withGeneric bool) { x.writeSignature(x.readClass(), withGeneric) }

func classModifiers(x *exchange) {
	c := x.readClass()
	x.out.int(int(c.Modifiers() | c.Flags&classfile.Super))
}

func (x *exchange) writeMember(member *classfile.Member, withGeneric bool) {
	const syntheticBits = 0xf0000000
	x.out.name(member.Name)
	if x.out.name(member.Descriptor); withGeneric {
		x.out.name(member.Attributes.Signature())
	}
	modifiers := int(member.Flags)
	if member.Flags.Has(classfile.Synthetic) || member.Attributes.Get("Synthetic") != nil {
		modifiers |= syntheticBits
	}
	x.out.int(modifiers)
}

func (x *exchange) readPreparedClass() *rt.Class {
	c := x.readClass()
	require(c.State >= rt.Linked, errClassNotPrepared)
	return c
}

func fields(x *exchange, withGeneric bool) {
	declared := slices.DeleteFunc(slices.Clone(x.readPreparedClass().Fields), func(f *rt.Field) bool { return f.Injected })
	list(&x.out, declared, func(f *rt.Field) {
		x.writeField(f)
		x.writeMember(f.Member, withGeneric)
	})
}

func methods(x *exchange, withGeneric bool) {
	list(&x.out, x.readPreparedClass().Methods, func(method *rt.Method) {
		x.out.long(uint64(method.ID))
		x.writeMember(method.Member, withGeneric)
	})
}

func (x *exchange) readClassFile() *classfile.Class {
	file := x.readClass().File
	require(file != nil, errAbsentInformation)
	return file
}

func sourceFile(x *exchange) {
	name := x.readClassFile().SourceFile()
	require(name != "", errAbsentInformation)
	x.out.name(name)
}

func sourceDebugExtension(x *exchange) {
	extension := x.readClassFile().Attributes.Get("SourceDebugExtension")
	require(extension != nil, errAbsentInformation)
	x.out.name(string(extension))
}

func classFileVersion(x *exchange) {
	file := x.readClassFile()
	x.out.int(int(file.Major))
	x.out.int(int(file.Minor))
}

func constantPool(x *exchange) {
	pool := &x.readClassFile().Pool
	x.out.int(pool.Len())
	x.out.bytes(pool.Raw())
}

// nestedTypes lists the named classes directly inside one, going by their names as HotSpot does.
func nestedTypes(x *exchange) {
	outer := x.readClass()
	list(&x.out, slices.DeleteFunc(x.VisibleClasses(outer.Loader), func(c *rt.Class) bool {
		inner, inside := strings.CutPrefix(c.Name, outer.Name+"$")
		return !inside || strings.TrimLeft(inner, "0123456789") == "" || strings.Contains(inner, "$")
	}), x.writeTaggedClass)
}

func visibleClasses(x *exchange) {
	loader := x.readObjectOrNull()
	require(loader == 0 || x.isA(loader, "java/lang/ClassLoader"), errInvalidClassLoader)
	list(&x.out, x.VisibleClasses(x.LoaderOf(loader)), x.writeTaggedClass)
}

func interfaces(x *exchange) {
	if c := x.readPreparedClass(); c.IsArray() {
		x.out.int(0)
	} else {
		list(&x.out, c.Interfaces, x.writeClass)
	}
}

func superclass(x *exchange) {
	if c := x.readClass(); c.IsInterface() {
		x.writeClass(nil)
	} else {
		x.writeClass(c.Super)
	}
}

// readMethodOfClass reads a class, which says nothing more, and a method.
func (x *exchange) readMethodOfClass() *rt.Method {
	x.readClass()
	return x.readMethod()
}

func lineTable(x *exchange) {
	method := x.readMethodOfClass()
	require(!method.Flags.Has(classfile.Native), errNativeMethod)
	code := method.Member.Code()
	require(code != nil, errAbsentInformation)
	x.out.long(0)
	x.out.long(uint64(len(code.Bytes) - 1))
	list(&x.out, code.Lines(), func(line classfile.Line) {
		x.out.long(uint64(line.BCI))
		x.out.int(line.Line)
	})
}

func variableTable(x *exchange, withGeneric bool) {
	method := x.readMethodOfClass()
	require(!method.Flags.Has(classfile.Native), errNativeMethod)
	code := method.Member.Code()
	require(code != nil, errAbsentInformation)
	variables, present := code.Variables()
	// javac leaves out an empty table, so it is the class that has names or lacks them.
	require(present || slices.ContainsFunc(method.Class.Methods, hasVariableTable), errAbsentInformation)
	if x.client.agent.options.operands {
		variables = append(variables, operandVariables(must(x.Prepare(method)))...)
	}
	x.out.int(method.ArgSlots())
	list(&x.out, variables, func(v classfile.Variable) {
		x.out.long(uint64(v.Start))
		x.out.name(v.Name)
		if x.out.name(v.Descriptor); withGeneric {
			x.out.name(v.Signature)
		}
		x.out.int(v.Length)
		x.out.int(v.Slot)
	})
}

func hasVariableTable(method *rt.Method) bool {
	code := method.Member.Code()
	return code != nil && code.Attributes.Get("LocalVariableTable") != nil
}

func bytecodes(x *exchange) {
	if code := x.readMethodOfClass().Member.Code(); code != nil {
		x.out.bytes(code.Bytes)
	} else {
		x.out.bytes(nil)
	}
}

func isObsolete(x *exchange) {
	x.readClass()
	if next := x.in; next.long() == 0 {
		x.out.bool(true)
		return
	}
	method := x.readMethod()
	x.out.bool(!slices.Contains(method.Class.Methods, method))
}
