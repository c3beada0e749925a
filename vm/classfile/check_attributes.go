package classfile

import "slices"

// site is a place that has attributes, with HotSpot's words for the faults found there.
type site struct {
	badName       string
	marker        string // names the site in a fault of Synthetic or Deprecated; "" if they are ignored
	of            string // names the site in "Multiple … attributes"
	signatureSize string // "" if Signature and annotations are ignored
	badSignature  string
}

const badSignatureIndex = "Invalid Signature attribute at constant pool index %d"

var (
	classSite = &site{
		badName: "Attribute name has bad constant pool index %d", marker: "classfile",
		signatureSize: "Wrong Signature attribute length %d", badSignature: badIndex + " in Signature attribute",
	}
	fieldSite = &site{
		badName: "Invalid field attribute index %d", marker: "field", of: " for field",
		signatureSize: "Wrong size %d for field's Signature attribute", badSignature: badSignatureIndex,
	}
	methodSite = &site{
		badName: "Invalid method attribute name index %d", marker: "method", of: " for method",
		signatureSize: "Invalid Signature attribute length %d", badSignature: badSignatureIndex,
	}
	componentSite = &site{
		badName: "Invalid Record attribute name index %d", of: " for Record component",
		signatureSize: "Invalid Signature attribute length %d in Record component", badSignature: badSignatureIndex,
	}
	codeSite = &site{badName: "Invalid code attribute name index %d"}
)

// attribute is the one being checked, in a walk over a table of them.
type attribute struct {
	name          string
	start, length int
	seen          []string // the names so far of those that may appear only once
}

// repeated notes an attribute that may appear only once, and reports whether it already has.
func (a *attribute) repeated() bool {
	again := slices.Contains(a.seen, a.name)
	a.seen = append(a.seen, a.name)
	return again
}

func (k *checker) single(a *attribute) {
	if a.repeated() {
		k.failIn("Multiple %s attributes", a.name)
	}
}

func (k *checker) expectLength(a *attribute, length int, message string) {
	if a.length != length {
		k.failIn(message, a.length)
	}
}

func (k *checker) expectEnd(a *attribute, message string) {
	if k.in.pos != a.start+a.length {
		k.failIn("%s", message)
	}
}

// attributes walks a table. If particular knows an attribute, it reads it and returns true.
func (k *checker) attributes(s *site, particular func(*attribute) bool) {
	var a attribute
	for range k.u2() {
		k.need(6)
		a.name, a.length = k.utf8(s.badName), k.u4()
		if a.start = k.in.pos; !particular(&a) {
			k.commonAttribute(s, &a)
		}
	}
}

func (k *checker) commonAttribute(s *site, a *attribute) {
	once := false
	switch a.name {
	case "Synthetic", "Deprecated":
		if s.marker != "" && a.length != 0 {
			k.failIn("Invalid %s %s attribute length %d", a.name, s.marker, a.length)
		}
	case "Signature", "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations", "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		once = k.Major >= Java5 && s.signatureSize != ""
	case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations", "AnnotationDefault":
		once = k.Major >= Java5 && s == methodSite
	}
	if once && a.repeated() {
		k.failIn("Multiple %s attributes%s", a.name, s.of)
	}
	if once && a.name == "Signature" {
		k.expectLength(a, 2, s.signatureSize)
		k.utf8(s.badSignature)
		return
	}
	k.skip(a.length)
}

func (k *checker) classAttributes() {
	// These are read after all the others.
	late := map[string]attribute{}
	bootstraps := false
	k.attributes(classSite, func(a *attribute) bool {
		switch name := a.name; {
		case name == "SourceFile":
			if a.length != 2 {
				k.failIn("Wrong SourceFile attribute length")
			}
			k.single(a)
			k.utf8("Invalid SourceFile attribute at constant pool index %d")
		case name == "EnclosingMethod" && k.Major >= Java5:
			k.enclosingMethod(a)
		case name == "BootstrapMethods" && k.Major >= Java7:
			k.bootstrapMethods(a)
			bootstraps = true
		case name == "NestHost" && k.Major >= Java11:
			k.nestHost(a)
		case name == "SourceDebugExtension", name == "InnerClasses", name == "NestMembers" && k.Major >= Java11,
			name == "Record" && k.Major >= Java16, name == "PermittedSubclasses" && k.Major >= Java17:
			k.single(a)
			if name == "NestMembers" && slices.Contains(a.seen, "NestHost") {
				k.failIn("Conflicting NestHost and NestMembers attributes")
			}
			if name == "PermittedSubclasses" && k.Flags.Has(Final) {
				k.fail("PermittedSubclasses attribute in final class file %s")
			}
			late[name] = *a
			k.skip(a.length)
		default:
			return false
		}
		return true
	})
	end := k.in.pos
	for _, name := range []string{"InnerClasses", "NestMembers", "Record", "PermittedSubclasses"} {
		if a, ok := late[name]; ok {
			k.in.pos = a.start
			k.lateAttribute(&a)
		}
	}
	k.in.pos = end
	if k.maxBootstrap >= 0 && !bootstraps {
		k.failIn("Missing BootstrapMethods attribute")
	}
}

func (k *checker) lateAttribute(a *attribute) {
	switch a.name {
	case "InnerClasses":
		if k.innerClasses(); k.Major < Java5 {
			return
		}
	case "NestMembers":
		for range k.count(2) {
			k.className("Nest member class_info_index %d has bad constant type")
		}
	case "PermittedSubclasses":
		for range k.count(2) {
			k.className("Permitted subclass class_info_index %d has bad constant type")
		}
	case "Record":
		for range k.u2() {
			k.need(6)
			name := k.utf8(badIndex + " for name in Record attribute")
			k.legalFieldName(name)
			k.legalFieldDescriptor(name, k.utf8(badIndex+" for descriptor in Record attribute"))
			k.attributes(componentSite, func(*attribute) bool { return false })
		}
		k.expectEnd(a, "Record attribute has wrong length")
	}
	k.expectEnd(a, "Wrong "+a.name+" attribute length")
}

func (k *checker) enclosingMethod(a *attribute) {
	k.single(a)
	k.expectLength(a, 4, "Wrong EnclosingMethod attribute length %d")
	switch class, method := k.u2(), k.u2(); {
	case class == 0:
		k.failIn("Invalid class index in EnclosingMethod attribute")
	case k.Pool.Tag(class) != TagClass:
		k.failIn("Invalid or out-of-bounds class index in EnclosingMethod attribute")
	case method != 0 && k.Pool.Tag(method) != TagNameAndType:
		k.failIn("Invalid or out-of-bounds method index in EnclosingMethod attribute")
	}
}

func (k *checker) nestHost(a *attribute) {
	if k.single(a); slices.Contains(a.seen, "NestMembers") {
		k.failIn("Conflicting NestMembers and NestHost attributes")
	}
	if a.length != 2 {
		k.failIn("Wrong NestHost attribute length")
	}
	k.className("Nest-host class_info_index %d has bad constant type")
}

// Loadable reports whether ldc can push an entry with the tag, and a bootstrap method take it.
func (t Tag) Loadable() bool {
	return TagInteger <= t && t <= TagString || TagMethodHandle <= t && t <= TagDynamic
}

func (k *checker) bootstrapMethods(a *attribute) {
	if k.single(a); a.length < 2 {
		k.failIn("Invalid BootstrapMethods attribute length %d", a.length)
	}
	k.need(a.length)
	count := k.u2()
	if count <= k.maxBootstrap {
		k.failIn("Short length on BootstrapMethods")
	}
	for range count {
		handle, args := k.u2(), k.u2()
		k.expect(handle, TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		if k.in.pos+2*args > a.start+a.length {
			k.failIn("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value")
		}
		for range args {
			if arg := k.u2(); !k.Pool.Tag(arg).Loadable() {
				k.failIn("argument_index %d has bad constant type", arg)
			}
		}
	}
	k.expectEnd(a, "Bad length on BootstrapMethods")
}

func (k *checker) innerClasses() {
	seen, duplicate := map[[4]int]bool{}, false
	for range k.count(8) {
		inner, outer, name := k.u2(), k.u2(), k.u2()
		k.expect(inner, TagClass, "inner_class_info_index %d has bad constant type")
		if outer != 0 {
			if k.expect(outer, TagClass, "outer_class_info_index %d has bad constant type"); isArray(k.Pool.Text(outer)) {
				k.failIn("Outer class is an array class")
			}
		}
		if name != 0 {
			k.expect(name, TagUtf8, "inner_name_index %d has bad constant type")
		}
		if inner == outer {
			k.failIn("Class is both outer and inner class")
		}
		entry := [4]int{inner, outer, name, int(k.classFlags(Private | Protected | Static))}
		duplicate, seen[entry] = duplicate || seen[entry], true
	}
	if duplicate && k.Major >= Java5 {
		k.failIn("Duplicate entry in InnerClasses attribute")
	}
}
