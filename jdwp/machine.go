package jdwp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// The VirtualMachine command set.

func version(x *exchange) {
	x.out.string(fmt.Sprintf("Java Debug Wire Protocol version %d.0\nJVM version %s (jdbg)", x.JDK.Feature, x.JDK.Version))
	x.out.int(x.JDK.Feature)
	x.out.int(0)
	x.out.string(x.JDK.Version) // clients compare this with java.version
	x.out.string("jdbg")
}

func classesBySignature(x *exchange) {
	wanted := x.in.string()
	classes := slices.DeleteFunc(x.LoadedClasses(), func(c *rt.Class) bool { return len(c.Name) > len(wanted) || signature(c) != wanted })
	list(&x.out, classes, func(c *rt.Class) {
		x.writeTaggedClass(c)
		x.out.int(status(c))
	})
}

func allClasses(x *exchange, withGeneric bool) {
	list(&x.out, x.LoadedClasses(), func(c *rt.Class) {
		x.writeTaggedClass(c)
		x.writeSignature(c, withGeneric)
		x.out.int(status(c))
	})
}

func allThreads(x *exchange) {
	var threads []heap.Ref
	for _, t := range x.LiveThreads() {
		threads = append(threads, t.Java().Self)
	}
	if x.client.agent.options.listsVirtual {
		threads = append(threads, x.VirtualThreads()...)
	}
	list(&x.out, threads, x.writeObject)
}

func topLevelThreadGroups(x *exchange) { list(&x.out, []heap.Ref{x.RootGroup()}, x.writeObject) }

func dispose(x *exchange) {
	x.reply()
	x.client.detach()
}

func idSizes(x *exchange) {
	for range []string{"field", "method", "object", "type", "frame"} {
		x.out.int(idSize)
	}
}

func exit(x *exchange) { x.Halt(x.in.int()) }

func createString(x *exchange) {
	x.out.long(uint64(x.Objects.Fresh(x.NewUTFString(x.in.string()))))
}

// capabilities writes the first count of them.
func capabilities(x *exchange, count int) {
	const unrestrictedRedefinition, firstReserved = 9, 21
	for i := range count {
		x.out.bool(i != unrestrictedRedefinition && i < firstReserved)
	}
}

func classPaths(x *exchange) {
	base, set := x.Options.Property("user.dir")
	if !set {
		base = must(os.Getwd())
	}
	classPath, _ := x.Options.Property("java.class.path")
	x.out.string(base)
	list(&x.out, filepath.SplitList(classPath), x.out.string)
	list(&x.out, nil, x.out.string) // there has been no boot class path since JDK 9
}

func disposeObjects(x *exchange) {
	for range x.in.count() {
		x.Objects.Dispose(x.readObjectID(), x.in.int())
	}
}

func redefineClasses(x *exchange) {
	var classes []rt.Redefinition
	for range x.in.count() {
		classes = append(classes, rt.Redefinition{Class: x.readClass(), Data: x.in.take(x.in.int())})
	}
	x.deferred = true
	x.Redefine(classes, func(err error) {
		if err == nil {
			x.reply()
			return
		}
		x.client.agent.notice("hot swap refused: %s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "java/lang/")), " "))
		x.replyError(refusalCode(err))
	})
}

func refusalCode(err error) errorCode {
	codes := map[string]errorCode{
		rt.RefusedHierarchy: errHierarchyChange, rt.RefusedFields: errSchemaChange, rt.RefusedAddedMethod: errAddMethod,
		rt.RefusedClassModifiers: errClassModifiersChange, rt.RefusedMethodModifiers: errMethodModifiersChange,
	}
	switch refusal, ok := errors.AsType[*rt.Exception](err); {
	case !ok:
		return errInternal
	case codes[refusal.Message] != 0:
		return codes[refusal.Message]
	case refusal.Class == rt.UnmodifiableClass:
		return errNotImplemented
	case refusal.Class == rt.NoClassDefFoundError && strings.Contains(refusal.Message, "wrong name"):
		return errNamesDontMatch
	case refusal.Class == "java/lang/ClassFormatError":
		return errInvalidClassFormat
	case refusal.Class == "java/lang/UnsupportedClassVersionError":
		return errUnsupportedVersion
	}
	return errFailsVerification
}

func instanceCounts(x *exchange) {
	var classes []*rt.Class
	for range x.in.count() {
		classes = append(classes, x.readClass())
	}
	counts := x.InstanceCounts()
	list(&x.out, classes, func(c *rt.Class) { x.out.long(uint64(counts[c.ID])) })
}

func allModules(x *exchange) {
	var modules []heap.Ref
	for _, module := range x.Modules[1:] {
		if object := x.Heap.Get(module.Object); object != 0 {
			modules = append(modules, object)
		}
	}
	list(&x.out, modules, x.writeObject)
}

func (x *exchange) readModule() rt.Object {
	return x.Object(x.readInstance("java/lang/Module", errInvalidModule))
}
