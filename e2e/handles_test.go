package e2e

import (
	"fmt"
	"strings"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

var handleSources = map[string]string{
	"Driver.java": `public class Driver {
		public static void main(String[] args) throws Exception {
			for (String name : args) for (int attempt = 0; attempt < 2; attempt++) {
				try {
					System.out.println(name + " " + Class.forName(name).getMethod("load").invoke(null));
				} catch (Throwable t) {
					StringBuilder line = new StringBuilder(name);
					for (t = t instanceof ReflectiveOperationException ? t.getCause() : t; t != null; t = t.getCause()) line.append(" < ").append(t);
					System.out.println(line.toString().replaceAll("@\\w+", ""));
				}
			}
		}
	}`,
	"other/Thing.java": `package other; public class Thing {
		public Thing() {} private Thing(int i) {} protected Thing(long l) {}
		public int open; public static int shared; private int secret; protected int guarded; public final int fixed = open; public static final int FIXED = shared;
		public void open() {} public static void shared() {} private void secret() {} protected void guarded() {} protected static void sharedGuarded() {}
	}`,
	"other/Face.java":     `package other; public interface Face { void open(); static void shared() {} default void usual() {} private void secret() {} int FIXED = Thing.shared; }`,
	"other/Abstract.java": `package other; public abstract class Abstract extends Thing implements Face { public abstract void open(); }`,
	"other/Unseen.java":   `package other; class Unseen { public static void shared() {} public static int shared; }`,
}

// handleCases has a class for each kind of handle to each member, named by each kind of reference, in a subclass of its holder and not.
func handleCases() (names []string, files map[string]string) {
	files = map[string]string{}
	add := func(kind int, tag classfile.Tag, member string) {
		class, rest, _ := strings.Cut(member, " ")
		name, descriptor, _ := strings.Cut(rest, " ")
		if kind == classfile.RefInvokeSpecial && name == "invoke" || kind == classfile.RefInvokeInterface && name == "<init>" {
			return // HotSpot's errors for these come from its own insides, such as "InternalError: appendix"
		}
		for _, super := range []string{"java/lang/Object", "other/Abstract"} {
			own := strings.Map(func(r rune) rune {
				if strings.ContainsRune("/<>[;() ", r) {
					return '_'
				}
				return r
			}, fmt.Sprint("Kind", kind, tag, " ", member, super[strings.LastIndex(super, "/"):]))
			b := classtest.NewBuilder(own, 55).Extend(super)
			b.Method("load", "()Ljava/lang/Object;", code(bc.LdcW, b.Handle(kind, b.Ref(tag, class, name, descriptor)), bc.Areturn))
			names, files[own+".class"] = append(names, own), string(b.Bytes())
		}
	}
	for kind := classfile.RefGetField; kind <= classfile.RefInvokeInterface; kind++ {
		if kind < classfile.RefInvokeVirtual {
			for _, field := range []string{
				"other/Thing open I", "other/Thing shared I", "other/Thing secret I", "other/Thing guarded I", "other/Thing fixed I", "other/Thing FIXED I", "other/Thing missing I",
				"other/Thing open J", "other/Thing open LMissing;", "other/Abstract shared I", "other/Face FIXED I", "other/Unseen shared I", "Missing open I", "[I length I",
			} {
				add(kind, classfile.TagFieldref, field)
			}
			add(kind, classfile.TagMethodref, "other/Thing open ()V")
			continue
		}
		for _, method := range []string{
			"other/Thing open ()V", "other/Thing shared ()V", "other/Thing secret ()V", "other/Thing guarded ()V", "other/Thing sharedGuarded ()V", "other/Thing missing ()V",
			"other/Thing open (LMissing;)V", "other/Thing open (Lother/Unseen;)V", "other/Thing <init> ()V", "other/Thing <init> (I)V", "other/Thing <init> (J)V",
			"other/Thing <init> (D)V", "other/Thing <clinit> ()V", "other/Abstract <init> ()V", "other/Abstract <init> (J)V", "other/Abstract open ()V",
			"other/Abstract usual ()V", "other/Abstract shared ()V", "other/Face open ()V", "other/Face shared ()V", "other/Face usual ()V", "other/Face secret ()V",
			"other/Face <init> ()V", "other/Face hashCode ()I", "other/Face clone ()Ljava/lang/Object;", "other/Unseen shared ()V", "Missing open ()V",
			"[I clone ()Ljava/lang/Object;", "java/lang/invoke/MethodHandle invoke ()V", "java/lang/invoke/MethodHandle missing ()V", "java/lang/invoke/MethodType wrap ()V",
		} {
			add(kind, classfile.TagMethodref, method)
			add(kind, classfile.TagInterfaceMethodref, method)
		}
		add(kind, classfile.TagFieldref, "other/Thing open I")
	}
	return names, files
}

func compareHandleConstants(t *testing.T, jdk classpath.JDK) {
	dir := t.TempDir()
	names, files := handleCases()
	javatest.WriteFiles(t, dir, files)
	args := append([]string{"-cp", dir + ":" + javatest.CompileSources(t, handleSources), "Driver"}, names...)
	want := strings.Split(javatest.Command{Path: jdk.Tool("java"), Args: args}.Output(t), "\n")
	got := strings.Split(javatest.Jdbg(t, append([]string{"run", "--jdk", jdk.Home}, args...)...).Output(t), "\n")
	if len(got) != len(want) {
		t.Fatalf("%d lines, want %d", len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("\n got: %s\nwant: %s", got[i], want[i])
		}
	}
}

func TestMethodHandleConstantsFailAsOnHotSpot(t *testing.T) {
	t.Parallel()
	compareHandleConstants(t, javatest.JDK(t))
}
