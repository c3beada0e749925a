// options: -XX:AutoBoxCacheMax=1000
import java.io.IOException;
import java.lang.invoke.*;
import java.lang.module.*;
import java.util.*;

/** What reflection, class loaders and layers refuse, and in which words. */
public class RefusedReflection {
    interface Attempt { Object run() throws Throwable; }

    public interface Shape { int area(); }

    static class Square implements Shape { public int area() { return 1; } }

    static class Loader extends ClassLoader {
        Class<?> copy(Class<?> c) throws IOException {
            byte[] file = c.getResourceAsStream("/" + c.getName().replace('.', '/') + ".class").readAllBytes();
            return defineClass(null, file, 0, file.length);
        }

        Class<?> renamed(Class<?> c, String prefix) throws IOException {
            String file = new String(c.getResourceAsStream(c.getName() + ".class").readAllBytes(), "ISO-8859-1");
            byte[] bytes = file.replace(c.getName(), prefix + c.getName().substring(prefix.length())).getBytes("ISO-8859-1");
            return defineClass(null, bytes, 0, bytes.length);
        }

        Object sign(Class<?> c) {
            setSigners(c, new Object[] {"signer"});
            return Arrays.toString(c.getSigners());
        }
    }

    volatile int field;

    static void show(String name, Attempt attempt) {
        String outcome;
        try {
            outcome = String.valueOf(attempt.run());
        } catch (Throwable thrown) {
            outcome = thrown + " / " + thrown.getCause();
        }
        StringBuilder line = new StringBuilder(name + ": ");
        outcome.replaceAll("a{99}.*|@\\p{XDigit}+|0x\\p{XDigit}+", "").chars().forEach(c -> line.append(c >= ' ' && c < 127 ? (char) c : "<" + c + ">"));
        System.out.println(line);
    }

    static Configuration moduleWith(String pkg) {
        ModuleReference module = new ModuleReference(ModuleDescriptor.newModule("m").packages(Set.of(pkg)).build(), null) {
            public ModuleReader open() { throw new AssertionError(); }
        };
        return ModuleLayer.boot().configuration().resolve(new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return findAll().stream().filter(m -> name.equals("m")).findAny(); }
            public Set<ModuleReference> findAll() { return Set.of(module); }
        }, ModuleFinder.of(), Set.of("m"));
    }

    public static void main(String[] args) throws Throwable {
        for (String name : List.of(".a", "a;", "[[Ljava.lang.String;;", "\u00e9\0\ud835\udc9c", "a".repeat(70000), "java.lang.VMHelper", "java.lang.VMMath")) {
            show("by name", () -> Class.forName(name));
            show("of the boot loader", () -> Class.forName(name, false, null));
        }
        show("primitive", () -> Class.forName("int", false, new ClassLoader() { public Class<?> loadClass(String name) { return int.class; } }));
        show("prohibited package", () -> new Loader().copy(Runnable.class));
        show("another loader's outer class", () -> new Loader().copy(Square.class).getDeclaringClass());
        show("signers", () -> { Loader l = new Loader(); Class<?> c = l.copy(Square.class); return l.sign(int.class) + " " + l.sign(c.arrayType()) + " " + l.sign(c); });

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        byte[] square = Square.class.getResourceAsStream(Square.class.getName() + ".class").readAllBytes();
        show("hidden member", () -> lookup.defineHiddenClass(square, false).lookupClass().getDeclaringClass());
        show("abstract super call", () -> MethodHandles.privateLookupIn(Square.class, lookup).findSpecial(Shape.class, "area", MethodType.methodType(int.class), Square.class));
        show("supplementary name", () -> lookup.findStatic(Square.class, "\ud835\udc9c", MethodType.methodType(void.class)));
        VarHandle handle = lookup.findVarHandle(RefusedReflection.class, "field", int.class);
        show("access mode", () -> VarHandle.class.getMethod("getAndAdd", Object[].class).invoke(handle, (Object) new Object[0]));

        Loader loader = new Loader();
        show("layer", () -> ModuleLayer.boot().defineModules(moduleWith("p"), m -> loader));
        show("layer again", () -> ModuleLayer.boot().defineModules(moduleWith("p"), m -> loader));
        Loader used = new Loader();
        used.renamed(Square.class, "q/");
        show("layer over a package in use", () -> ModuleLayer.boot().defineModules(moduleWith("q"), m -> used));

        show("library name", () -> System.mapLibraryName("a".repeat(241)));
        show("boxes", () -> Integer.valueOf(1000) == Integer.valueOf(1000));
    }
}
