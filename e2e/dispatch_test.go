package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

var hierarchies = flag.Int("hierarchies", 30, "how many random hierarchies to compare with HotSpot")

// dispatchDriver calls every method that takes an object, in each class named, on an instance of each class of its hierarchy.
const dispatchDriver = `import java.lang.invoke.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
public class Driver {
	static final StringBuilder out = new StringBuilder();
	interface Call { Object make() throws Throwable; }
	static void note(Class<?> from, String how, Object receiver, Call call) throws Throwable {
		out.append(from.getName()).append(' ').append(how).append(" on ").append(receiver.getClass().getName()).append(": ");
		try {
			out.append(call.make()).append('\n');
		} catch (LinkageError | ReflectiveOperationException e) {
			out.append(e.getClass().getSimpleName()).append(e instanceof InvocationTargetException ? e.getCause().getClass().getSimpleName() : "").append('\n');
		}
	}
	public static void main(String[] args) throws Throwable {
		for (String line : Files.readAllLines(Path.of(args[0]))) {
			List<Object> receivers = new ArrayList<>();
			List<Method> calls = new ArrayList<>();
			for (String name : line.split(" ")) {
				Class<?> c = Class.forName(name);
				if (!c.isInterface()) receivers.add(c.getConstructor().newInstance());
				Arrays.stream(c.getDeclaredMethods()).filter(m -> m.getParameterCount() == 1).sorted(Comparator.comparing(Method::getName)).forEach(calls::add);
			}
			for (Method call : calls) {
				MethodHandle handle = MethodHandles.publicLookup().unreflect(call);
				for (Object receiver : receivers) {
					if (!call.getParameterTypes()[0].isAssignableFrom(receiver.getClass())) continue;
					note(call.getDeclaringClass(), call.getName(), receiver, () -> (int) handle.invoke(receiver));
				}
			}
			for (String name : line.split(" ")) {
				Class<?> c = Class.forName(name);
				MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(c, MethodHandles.lookup());
				for (Object receiver : receivers) {
					if (!c.isInstance(receiver)) continue;
					note(c, "handle", receiver, () -> lookup.findVirtual(c, "m", MethodType.methodType(int.class)).invoke(receiver));
					note(c, "reflection", receiver, () -> { Method m = c.getDeclaredMethod("m"); m.setAccessible(true); return m.invoke(receiver); });
				}
			}
		}
		System.out.print(out);
	}
}`

// member is a class or interface of a random hierarchy, in one of two packages. It may declare m, which returns its number.
type member struct {
	*classtest.Builder
	name   string
	supers []*member // all of them
	direct []*member
	method string // its flags, if it is declared
}

func (m *member) isInterface() bool { return m.Flags.Has(classfile.Interface) }

func (m *member) String() string {
	text := m.name
	for _, super := range m.direct {
		text += "<" + super.name[len(super.name)-1:]
	}
	return text + m.method
}

func (m *member) addSupertype(super *member) {
	m.direct, m.supers = append(m.direct, super), append(append(m.supers, super), super.supers...)
}

func randomHierarchy(random *rand.Rand, id int) (members []*member) {
	const interfaces, classes = 3, 4
	const public, abstract, static = classfile.Public, classfile.Abstract, classfile.Static
	hasDefaults := id%2 == 0
	for i := range interfaces + classes {
		name := fmt.Sprintf("p%d/H%dT%d", random.IntN(2), id, i)
		m := &member{Builder: classtest.NewBuilder(name, 55), name: name}
		choices := []classfile.Flags{public, public, public | abstract, public | static, classfile.Private}
		if i < interfaces {
			if m.Flags = public | classfile.Interface | abstract; !hasDefaults {
				choices = choices[2:]
			}
		} else {
			super := "java/lang/Object"
			if i > interfaces {
				m.addSupertype(members[max(interfaces, i-1-random.IntN(3)/2)])
				super = m.direct[0].name
			}
			m.Extend(super).Method("<init>", "()V", code(bc.Aload0, bc.Invokespecial, m.Ref(classfile.TagMethodref, super, "<init>", "()V"), bc.Return))
			if hasDefaults { // HotSpot crashes on some classes that hide a default method
				choices = choices[:3]
			} else {
				choices = append(choices, 0, 0, abstract, classfile.Protected)
			}
		}
		for _, super := range members[:min(i, interfaces)] {
			if random.IntN(3) == 0 {
				m.Implement(super.name)
				m.addSupertype(super)
			}
		}
		if random.IntN(5) < 3 {
			flags := choices[random.IntN(len(choices))]
			m.MethodWith(flags, "m", "()I", code(bc.Bipush, i, bc.Ireturn))
			m.method = fmt.Sprintf(" m=%#x", int(flags))
		}
		members = append(members, m)
	}
	return members
}

// addCalls gives a member a method for each way in which it can name m.
func (m *member) addCalls(all []*member) {
	for i, named := range all {
		tag, receiver := classfile.TagMethodref, named
		if named.isInterface() {
			tag = classfile.TagInterfaceMethodref
		} else if slices.Contains(m.supers, named) { // the verifier insists on this for a protected method
			receiver = m
		}
		ref := m.Ref(tag, named.name, "m", "()I")
		add := func(kind, parameter string, call ...any) {
			m.Method(fmt.Sprint(kind, i), "(L"+parameter+";)I", code(slices.Concat([]any{bc.Aload0}, call, []any{bc.Ireturn})...))
		}
		if named.isInterface() {
			add("interface", "java/lang/Object", bc.Invokeinterface, ref, 1, 0)
		} else {
			add("virtual", receiver.name, bc.Invokevirtual, ref)
		}
		if named == m || slices.Contains(m.direct, named) || !named.isInterface() && slices.Contains(m.supers, named) {
			add("special", m.name, bc.Invokespecial, ref)
		}
		if m == all[len(all)-1] {
			add("static", m.name, bc.Invokestatic, ref)
		}
	}
}

func compareDispatch(t *testing.T, jdk classpath.JDK) {
	random, files := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	described := map[string]string{}
	for id := range *hierarchies {
		members := randomHierarchy(random, id)
		for i, m := range members {
			if i == 2 || i == 4 || i == len(members)-1 {
				m.addCalls(members)
			}
			files[m.name+".class"] = string(m.Bytes())
			described[classfile.JavaName(m.name)] = fmt.Sprint(members)
			files["list"] += classfile.JavaName(m.name) + " "
		}
		files["list"] += "\n"
	}
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, files)
	args := []string{"-cp", dir + ":" + javatest.CompileSources(t, map[string]string{"Driver.java": dispatchDriver}), "Driver", dir + "/list"}
	want := strings.Split(javatest.Command{Path: jdk.Tool("java"), Args: append([]string{"-Xint"}, args...), Dir: dir}.Output(t), "\n")
	for _, tier := range []string{"-Xint", "-Xcomp"} {
		got := strings.Split(javatest.Jdbg(t, append([]string{"run", "--jdk", jdk.Home, tier}, args...)...).Output(t), "\n")
		if len(got) != len(want) || len(got) < 20**hierarchies {
			t.Fatalf("%d calls, and %d on HotSpot", len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("%s, and on HotSpot%s | %s %s", got[i], want[i][strings.Index(want[i], ":"):], described[strings.Fields(got[i])[0]], tier)
			}
		}
	}
}

func TestRandomHierarchiesDispatchAsOnHotSpot(t *testing.T) {
	t.Parallel()
	compareDispatch(t, javatest.JDK(t))
}
