package classfile

import "strings"

// pool checks the constant pool. If it has an entry that only a module
// descriptor may have, pool returns its tag and leaves the rest unchecked.
func (k *checker) pool() (moduleTag Tag) {
	k.need(3)
	if size := be16(k.in.data[k.in.pos:]); size == 0 {
		k.failIn("Illegal constant pool size %d", size)
	}
	err := k.Pool.read(&k.in, k.Name, nil, func(i int) {
		k.need(1)
		tag := k.Pool.Tag(i)
		k.entryAlone(i, tag)
		if moduleTag == 0 && (tag == TagModule || tag == TagPackage) {
			moduleTag = tag
		}
	})
	if err != nil {
		panic(err)
	}
	if moduleTag != 0 {
		return moduleTag
	}
	for i := range k.Pool.Len() {
		k.entryLinks(i)
	}
	for i := range k.Pool.Len() {
		k.entryText(i)
	}
	return 0
}

func (k *checker) entryAlone(i int, tag Tag) {
	since := uint16(0)
	switch tag {
	case TagUtf8:
		if !validUTF(k.Pool.Utf8(i), k.Major < Java4) {
			k.failIn("Illegal UTF8 string in constant pool")
		}
	case TagLong, TagDouble:
		if i+1 == k.Pool.Len() {
			k.failIn("Invalid constant pool entry %d", i)
		}
	case TagMethodHandle, TagMethodType, TagInvokeDynamic:
		since = Java7
	case TagDynamic:
		since = Java11
	case TagModule, TagPackage:
		if k.Major < Java9 {
			k.failIn("Unknown constant tag %d", tag)
		}
	}
	if k.Major < since {
		k.failIn("Class file version does not support constant tag %d", tag)
	}
}

const badIndex = "Invalid constant pool index %d"

// entryLinks checks that an entry refers to entries of the right types.
func (k *checker) entryLinks(i int) {
	switch tag, b := k.Pool.entry(i); tag {
	case TagClass, TagString, TagMethodType:
		k.expect(be16(b), TagUtf8, badIndex)
	case TagNameAndType:
		k.expect(be16(b), TagUtf8, badIndex)
		k.expect(be16(b[2:]), TagUtf8, badIndex)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		k.expect(be16(b), TagClass, badIndex)
		k.expect(be16(b[2:]), TagNameAndType, badIndex)
	case TagDynamic, TagInvokeDynamic:
		k.maxBootstrap = max(k.maxBootstrap, be16(b))
		k.expect(be16(b[2:]), TagNameAndType, badIndex)
	case TagMethodHandle:
		k.handleLink(i)
	}
}

func (k *checker) handleLink(i int) {
	kind, member := k.Pool.MethodHandle(i)
	if member == 0 || member >= k.Pool.Len() {
		k.failIn(badIndex, member)
	}
	tag := k.Pool.Tag(member)
	ok, wanted := tag == TagMethodref, "a method"
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		ok, wanted = tag == TagFieldref, "a field"
	case RefInvokeVirtual, RefNewInvokeSpecial:
	case RefInvokeStatic, RefInvokeSpecial:
		ok = ok || tag == TagInterfaceMethodref && k.Major >= Java8
	case RefInvokeInterface:
		ok, wanted = tag == TagInterfaceMethodref, "an interface method"
	default:
		k.failIn("Bad method handle kind at constant pool index %d", i)
	}
	if !ok {
		k.fail(badIndex+" in class file %[3]s (not %[2]s)", member, wanted)
	}
}

func isMethodDescriptor(descriptor string) bool { return strings.HasPrefix(descriptor, "(") }

// entryText checks the names and descriptors that an entry leads to.
func (k *checker) entryText(i int) {
	switch tag, b := k.Pool.entry(i); tag {
	case TagClass:
		k.legalClassName(k.Pool.Text(i))
	case TagMethodType:
		k.legalMethodDescriptor("type", k.Pool.Text(i))
	case TagNameAndType:
		k.nameAndType(be16(b), be16(b[2:]))
	case TagFieldref, TagDynamic:
		if name, descriptor := k.Pool.NameAndType(be16(b[2:])); isMethodDescriptor(descriptor) {
			what := "Field"
			if tag == TagDynamic {
				what = "CONSTANT_Dynamic"
			}
			k.illegalDescriptor(what, name, descriptor)
		}
	case TagMethodref, TagInterfaceMethodref, TagInvokeDynamic:
		name, descriptor := k.Pool.NameAndType(be16(b[2:]))
		if !isMethodDescriptor(descriptor) {
			k.illegalDescriptor("Method", name, descriptor)
		}
		if tag == TagMethodref && strings.HasPrefix(name, "<") {
			if name != "<init>" {
				k.failIn("Bad method name at constant pool index %d", k.nameIndex(i))
			}
			k.legalInitializer(name, descriptor)
		}
	case TagMethodHandle:
		kind, member := k.Pool.MethodHandle(i)
		switch _, name, _ := k.Pool.Ref(member); {
		case kind == RefNewInvokeSpecial && name != "<init>":
			k.failIn("Bad constructor name at constant pool index %d", k.nameIndex(member))
		case RefInvokeVirtual <= kind && kind <= RefInvokeSpecial && name == "<init>":
			k.failIn("Bad method name at constant pool index %d", k.nameIndex(member))
		}
	}
}

// nameIndex returns the index of the name in a member reference.
func (k *checker) nameIndex(ref int) int {
	_, b := k.Pool.entry(ref)
	_, b = k.Pool.entry(be16(b[2:]))
	return be16(b)
}

func (k *checker) nameAndType(nameIndex, descriptorIndex int) {
	for _, index := range []int{descriptorIndex, nameIndex} {
		if k.Pool.Utf8(index) == "" {
			k.fail("Illegal zero length constant pool entry at %d in class %s", index)
		}
	}
	name, descriptor := k.Pool.Utf8(nameIndex), k.Pool.Utf8(descriptorIndex)
	if !isMethodDescriptor(descriptor) {
		k.legalFieldName(name)
		k.legalFieldDescriptor(name, descriptor)
		return
	}
	k.legalMethodName(name)
	k.legalMethodDescriptor(name, descriptor)
	if k.rules.MaxMajor <= Java17 {
		k.legalInitializer(name, descriptor)
	}
}
