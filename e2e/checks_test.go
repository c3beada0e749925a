package e2e

import (
	"slices"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

// checksDriver calls each case until every tier has had it, with two sets of arguments, and prints what came of them.
const checksDriver = `import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
public class Driver {
	public static void main(String[] args) throws Throwable {
		List<Method> cases = new ArrayList<>();
		for (String name : args) cases.addAll(List.of(Class.forName(name).getDeclaredMethods()));
		cases.sort(Comparator.comparing(Method::getName));
		Object good = Class.forName("Good").getConstructor().newInstance(), both = Class.forName("Both").getConstructor().newInstance();
		for (Method method : cases) {
			if (method.getParameterCount() != 2) continue;
			MethodHandle handle = MethodHandles.lookup().unreflect(method);
			Set<String> outcomes = new LinkedHashSet<>();
			for (int i = 0, thrown = 0; i < 30000 && thrown < 60; i++) {
				boolean odd = i % 1000 == 1;
				try {
					int result = (int) handle.invokeExact(odd ? both : good, odd ? 0x18181 : 0x28282);
					if (i % 1000 < 2) outcomes.add(String.valueOf(result));
				} catch (Throwable t) {
					thrown++;
					outcomes.add(t.toString().replaceAll("@\\w+", ""));
				}
				if (Thread.holdsLock(good) || Thread.holdsLock(both) || Thread.holdsLock(method.getDeclaringClass())) outcomes.add("still locked");
			}
			System.out.println(method.getName() + " " + outcomes);
		}
	}
}`

func code(parts ...any) classfile.Code {
	return classfile.Code{MaxStack: 6, MaxLocals: 4, Bytes: classtest.Assemble(parts...)}
}

const caseType = "(Ljava/lang/Object;I)I"

// oddInterfaces are Left and Right, with one default method in common, and Sub, which calls it on any object.
func oddInterfaces() map[string]*classtest.Builder {
	classes := map[string]*classtest.Builder{}
	for _, name := range []string{"Left", "Right", "Sub"} {
		b := classtest.NewBuilder(name, 55)
		if b.Flags, classes[name] = classfile.Public|classfile.Interface|classfile.Abstract, b; name != "Sub" {
			b.MethodWith(classfile.Public, "m", "()I", code(bc.Iconst1, bc.Ireturn))
		}
	}
	sub := classes["Sub"].Implement("Left").MethodWith(classfile.Private, "own", "()I", code(bc.Iconst2, bc.Ireturn))
	ref := func(class, name string) []byte { return sub.Ref(classfile.TagInterfaceMethodref, class, name, "()I") }
	sub.Method("super", "(LSub;)I", code(bc.Aload0, bc.Invokespecial, ref("Left", "m"), bc.Ireturn))
	sub.Method("special", "(LSub;)I", code(bc.Aload0, bc.Invokespecial, ref("Sub", "own"), bc.Ireturn))
	sub.Method("private", "(LSub;)I", code(bc.Aload0, bc.Invokeinterface, ref("Sub", "own"), 1, 0, bc.Ireturn))
	for name, supers := range map[string][]string{"Good": {"Sub"}, "Both": {"Left", "Right"}} {
		b := classtest.NewBuilder(name, 55).Implement(supers...)
		classes[name] = b.Method("<init>", "()V", code(bc.Aload0, bc.Invokespecial, b.Ref(classfile.TagMethodref, "java/lang/Object", "<init>", "()V"), bc.Return))
	}
	return classes
}

// oddCases needs no stack maps, being of version 49.
func oddCases() *classtest.Builder {
	b := classtest.NewBuilder("Odd", 49)
	add := func(name string, parts ...any) { b.Method(name, caseType, code(parts...)) }
	own := func(name, descriptor string) []byte { return b.Ref(classfile.TagMethodref, "Odd", name, descriptor) }
	class := func(name string) []byte { return classtest.Words(b.Class(name)) }
	for _, typ := range []string{"Z", "B", "C", "S"} {
		b.Method("narrow", "(I)"+typ, code(bc.Iload0, bc.Ireturn))
		b.Method("choose", "(I)"+typ, code(bc.Iload0, bc.Iconst1, bc.Iand, bc.Ifeq, classtest.Words(9), bc.Sipush, classtest.Words(0x8182), bc.Goto, classtest.Words(4), bc.Iconst1, bc.Ireturn))
		add("narrow"+typ, bc.Iload1, bc.Invokestatic, own("narrow", "(I)"+typ), bc.Ireturn)
		add("choose"+typ, bc.Iload1, bc.Invokestatic, own("choose", "(I)"+typ), bc.Ireturn)
	}
	for name, arrayType := range map[string]int{"booleans": 4, "bytes": 8} {
		add(name, bc.Iconst1, bc.Newarray, arrayType, bc.Dup, bc.Iconst0, bc.Iload1, bc.Bastore, bc.Iconst0, bc.Baload, bc.Ireturn)
	}

	// Null needs no class, so only the odd calls miss it.
	nullUnlessOdd := []any{bc.AconstNull, bc.Iload1, bc.Iconst1, bc.Iand, bc.Ifeq, classtest.Words(5), bc.Pop, bc.Aload0}
	add("instanceOfMissing", append(nullUnlessOdd, bc.Instanceof, class("Missing"), bc.Ireturn)...)
	add("castToMissing", append(nullUnlessOdd, bc.Checkcast, class("Missing"), bc.Pop, bc.Iconst1, bc.Ireturn)...)
	add("castOnlyNull", bc.AconstNull, bc.Checkcast, class("Missing"), bc.Instanceof, class("Missing"), bc.Ireturn)

	add("enter", bc.Aload0, bc.Monitorenter, bc.Iconst1, bc.Ireturn)
	add("exit", bc.Aload0, bc.Monitorexit, bc.Iconst1, bc.Ireturn)
	add("throwLocked", bc.Aload0, bc.Monitorenter, bc.AconstNull, bc.Athrow)
	add("callersMonitor", bc.Aload0, bc.Monitorenter, bc.Aload0, bc.Iload1, bc.Invokestatic, own("exit", caseType), bc.Ireturn)
	add("crossed", bc.Aload0, bc.Monitorenter, bc.LdcW, class("Odd"), bc.Monitorenter, bc.Aload0, bc.Monitorexit, bc.LdcW, class("Odd"), bc.Monitorexit, bc.Iload1, bc.Ireturn)
	b.MethodWith(classfile.Public|classfile.Static|classfile.Synchronized, "methodMonitor", caseType, code(bc.LdcW, class("Odd"), bc.Monitorexit, bc.Iconst1, bc.Ireturn))
	caught := code(bc.Aload0, bc.Monitorenter, bc.Iconst1, bc.Ireturn, bc.Pop, bc.Aload0, bc.Monitorexit, bc.Iconst2, bc.Ireturn)
	caught.Handlers = []classfile.Handler{{Start: 3, End: 4, Target: 4}}
	b.Method("caughtAtReturn", caseType, caught)

	forbidden := code(bc.Iconst1, bc.Iload1, bc.Iconst1, bc.Iand, bc.Idiv, bc.Ireturn, bc.Pop, bc.Iconst2, bc.Ireturn)
	forbidden.Handlers = []classfile.Handler{{End: 5, Target: 6, CatchType: b.Class("hidden/Secret")}}
	b.Method("forbiddenCatch", caseType, forbidden)
	return b
}

func oddCalls() *classtest.Builder {
	b := classtest.NewBuilder("Calls", 55)
	for _, name := range []string{"super", "special", "private"} {
		b.Method(name, caseType, code(bc.Aload0, bc.Invokestatic, b.Ref(classfile.TagInterfaceMethodref, "Sub", name, "(LSub;)I"), bc.Ireturn))
	}
	invoke := func(descriptor string) []byte {
		return b.Ref(classfile.TagMethodref, "java/lang/invoke/MethodHandle", "invoke", descriptor)
	}
	b.Method("staticInvoke", caseType, code(bc.Invokestatic, invoke("()I"), bc.Ireturn))
	b.Method("forbiddenType", caseType, code(bc.AconstNull, bc.AconstNull, bc.Invokevirtual, invoke("(Lhidden/Secret;)I"), bc.Ireturn))
	b.Method("inherited", caseType, code(bc.Aload0, bc.Invokeinterface, b.Ref(classfile.TagInterfaceMethodref, "Sub", "m", "()I"), 1, 0, bc.Ireturn))
	for _, named := range []string{"Sub", "Left"} {
		ofObject := func(name, descriptor string) []byte {
			return b.Ref(classfile.TagInterfaceMethodref, named, name, descriptor)
		}
		b.Method("equalsOf"+named, caseType, code(bc.Aload0, bc.Dup, bc.Invokeinterface, ofObject("equals", "(Ljava/lang/Object;)Z"), 2, 0, bc.Ireturn))
		b.Method("hashOf"+named, caseType, code(bc.Aload0, bc.Invokeinterface, ofObject("hashCode", "()I"), 1, 0, bc.Pop, bc.Iconst1, bc.Ireturn))
		b.Method("classOf"+named, caseType, code(bc.Aload0, bc.Invokeinterface, ofObject("getClass", "()Ljava/lang/Class;"), 1, 0, bc.Pop, bc.Iconst1, bc.Ireturn))
	}
	b.Method("conflictByInterface", caseType, code(bc.Aload0, bc.Invokeinterface, b.Ref(classfile.TagInterfaceMethodref, "Left", "m", "()I"), 1, 0, bc.Ireturn))
	return b.Method("conflictByClass", caseType, code(bc.New, classtest.Words(b.Class("Both")), bc.Dup, bc.Invokespecial, b.Ref(classfile.TagMethodref, "Both", "<init>", "()V"),
		bc.Invokevirtual, b.Ref(classfile.TagMethodref, "Both", "m", "()I"), bc.Ireturn))
}

func compareChecks(t *testing.T, jdk classpath.JDK) {
	dir, classes := t.TempDir(), oddInterfaces()
	classes["Odd"], classes["Calls"] = oddCases(), oddCalls()
	for name, b := range classes {
		javatest.WriteFiles(t, dir, map[string]string{name + ".class": string(b.Bytes())})
	}
	compiled := javatest.CompileSources(t, map[string]string{"Driver.java": checksDriver, "hidden/Secret.java": "package hidden; class Secret extends Error {}"})
	args := []string{"-cp", dir + ":" + compiled, "Driver", "Odd", "Calls"}
	want := javatest.Command{Path: jdk.Tool("java"), Args: append([]string{"-Xint"}, args...)}.Output(t)
	for _, tier := range []string{"-Xint", "-XX:TieredStopAtLevel=1", "-Xcomp"} {
		jdbg := javatest.Jdbg(t, slices.Concat([]string{"run", "--jdk", jdk.Home, tier}, args)...)
		wantSame(t, jdbg, jdbg.Run(t), javatest.Result{Stdout: want})
	}
}

func TestRulesThatAreLeftToRunTime(t *testing.T) {
	t.Parallel()
	compareChecks(t, javatest.JDK(t))
}
