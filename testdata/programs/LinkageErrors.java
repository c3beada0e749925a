import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Classes that disagree with those they were compiled against, made by editing names as they are loaded. */
public class LinkageErrors {
    /** Defines its own copies of some nested classes, replacing text in their constants. */
    static class Editor extends ClassLoader {
        final List<String> own;
        final String[] edits;
        UnaryOperator<byte[]> damage = bytes -> bytes;

        Editor(ClassLoader parent, List<String> own, String... edits) {
            super("editor", parent);
            this.own = own;
            this.edits = edits;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            String simple = name.substring(name.indexOf('$') + 1);
            if (!own.contains(simple)) {
                return super.loadClass(name, resolve);
            }
            Class<?> known = findLoadedClass(name);
            if (known != null) {
                return known;
            }
            try (InputStream in = new FileInputStream(System.getProperty("java.class.path") + "/LinkageErrors$" + simple + ".class")) {
                byte[] bytes = damage.apply(edit(in.readAllBytes()));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        byte[] edit(byte[] bytes) throws IOException {
            var in = new DataInputStream(new ByteArrayInputStream(bytes));
            var result = new ByteArrayOutputStream();
            var out = new DataOutputStream(result);
            out.write(in.readNBytes(10));
            for (int i = 1; i < ((bytes[8] & 0xff) << 8 | bytes[9] & 0xff); i++) {
                int tag = in.read();
                out.write(tag);
                if (tag != 1) {
                    out.write(in.readNBytes("...44882244444.3244".charAt(tag) - '0'));
                    i += tag == 5 || tag == 6 ? 1 : 0;
                    continue;
                }
                String text = in.readUTF();
                for (int e = 0; e < edits.length; e += 2) {
                    text = text.replace(edits[e], edits[e + 1]);
                }
                out.writeUTF(text);
            }
            in.transferTo(out);
            return result.toByteArray();
        }
    }

    // What the clients are compiled against.

    public static class Api {
        public static int count;
        public int size;
        public static void create() {}
        public void use() {}
    }

    public interface Service {
        void use();
        static void create() {}
    }

    // What they may meet instead.

    public static class Private {
        private static int count;
        private int size;
        private static void create() {}
        private void use() {}
    }

    public static class Local {
        static int count;
        int size;
        static void create() {}
        void use() {}
    }

    public static class Protected {
        protected static int count;
        protected int size;
        protected static void create() {}
        protected void use() {}
    }

    public static class Frozen {
        public static final int count = "".length();
        public final int size = count;
        public static void create() {}
        public final void use() {}
    }

    public static class Swapped {
        public int count;
        public static int size;
        public void create() {}
        public static void use() {}
    }

    public abstract static class Abstract {
        public abstract void use();
    }

    public static class Uncreatable { private Uncreatable() {} }
    public static class Empty {}
    public static class Heir extends Private {}
    public static class Bare extends Needy {}
    public static class Needy { public Needy() {} public Needy(int n) {} }
    public static final class Final {}
    static class Hidden {}
    abstract static class HiddenAbstract {}
    public static sealed class Sealed { static final class Only extends Sealed {} }
    public interface Blank {}
    interface HiddenService {}
    public interface Reserved { private void use() {} }
    public interface Static { static void use() {} default void create() {} }
    public sealed interface SealedService { final class Only implements SealedService {} }
    public interface Left { default void use() {} }
    public interface Right { default void other() {} }
    public static class Failure extends RuntimeException {}

    // The clients. Each does its work in its constructor.

    public static class ReadStatic { { int n = Api.count; } }
    public static class WriteStatic { { Api.count = 1; } }
    public static class Read { { int n = new Api().size; } }
    public static class Write { { new Api().size = 1; } }
    public static class CallStatic { { Api.create(); } }
    public static class Call { { new Api().use(); } }
    public static class Array { { Object array = new Api[0][0]; } }
    public static class Refer { { Runnable create = Api::create; } }
    public static class Extend extends Api { { count = size; create(); super.use(); } }
    public static class Replace extends Api { public void use() {} }
    public static class Implement implements Service { public void use() {} { ((Service) this).use(); } }
    public static class Neglect implements Service { public void use() {} { Service self = this; self.toString(); Service.create(); } }
    public interface Wider extends Service {}
    public static class Widen { { Class<?> wider = Wider.class; } }
    public static class Both implements Left, Right { { use(); } }
    public static class Partial extends Abstract { public void use() {} }
    public static class CallPartial { { ((Abstract) new Partial()).use(); } }
    public static class Provider implements Service { public void use() {} }
    public static class CallProvider { { Service service = new Provider(); service.use(); } }
    public static class Super extends Api { { super.use(); } }
    public static class Catch { { try { throw new IllegalStateException(); } catch (Failure e) { e.toString(); } } }
    public static class Assign { { Api api = new Replace(); api.use(); } }
    public static class Construct { { new Needy(1); } }
    public static class Reassign { final int size = "".length(); { change(); } void change() { Api self = null; self.size = 1; } }

    // Classes that pass a Token, which two loaders may define differently.

    public static class Token {}
    public static class Keeper {
        public static Token kept = new Token();
        public static void keep(Token[] tokens) {}
        public Token make() { return null; }
    }
    public interface Maker { Token make(); }
    public static class PassToken { { Keeper.keep(new Token[0]); } }
    public static class PassThenLoad { { Keeper.keep(null); new Token(); } }
    public static class FetchToken { { new Token(); Object token = Keeper.kept; } }
    public static class OverrideToken extends Keeper { static { new Token(); } public Token make() { return null; } }
    public static class MakeToken implements Maker { public Token make() { return null; } }

    static final ClassLoader APP = LinkageErrors.class.getClassLoader();

    static void attempt(String title, ClassLoader loader, String name) {
        String outcome = "ok";
        try {
            loader.loadClass(name.contains(".") ? name : "LinkageErrors$" + name).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            outcome = String.valueOf(e.getCause());
        } catch (LinkageError e) {
            outcome = e.toString();
        }
        System.out.println(title + ": " + outcome.replaceAll("@(0x)?[0-9a-f]{5,}", "@hash").replace("LinkageErrors$", ""));
    }

    /** An editor whose classes belong to no nest. */
    static Editor editor(List<String> own, String from, String to) {
        return new Editor(APP, own, "NestHost", "Unused", "InnerClasses", "Unused", from, to);
    }

    static void cross(String original, String clients, String substitutes) {
        for (String substitute : substitutes.split(" ")) {
            for (String client : clients.split(" ")) {
                String name = substitute.contains("/") ? substitute : "LinkageErrors$" + substitute;
                attempt(client + " with " + substitute, editor(List.of(client, "Wider"), "LinkageErrors$" + original, name), client);
            }
        }
    }

    static void members() {
        cross("Api", "ReadStatic WriteStatic Read Write CallStatic Call Refer Extend", "Private Local Protected Frozen Swapped Empty Heir");
        cross("Api", "Call Array Replace", "Abstract Uncreatable Final Frozen Hidden HiddenAbstract Sealed Blank Absent jdk/internal/misc/VM");
        cross("Api", "Super CallStatic", "Abstract Service");
        cross("Service", "Implement Neglect Widen", "Blank HiddenService Reserved Static SealedService Api sun/nio/ch/Interruptible");
        cross("Failure", "Catch", "Absent Api");
        cross("Needy", "Construct", "Bare");
        attempt("not permitted", editor(List.of("Replace", "Sealed"), "$Api", "$Sealed"), "Replace");
        attempt("same package", editor(List.of("Call", "Local"), "$Api", "$Local"), "Call");
        attempt("false nestmate", new Editor(APP, List.of("Call"), "$Api", "$Private"), "Call");
        attempt("absent host", new Editor(APP, List.of("Call"), "$Api", "$Private") {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.equals("LinkageErrors")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        }, "Call");
        attempt("circular", editor(List.of("Super"), "LinkageErrors$Api", "LinkageErrors$Super"), "Super");
    }

    static void selection() {
        attempt("conflict", editor(List.of("Both", "Right"), "other", "use"), "Both");
        attempt("abstract", new Editor(editor(List.of("Partial"), "use", "other"), List.of("CallPartial")), "CallPartial");
        attempt("unimplemented", new Editor(editor(List.of("Provider"), "use", "other"), List.of("CallProvider")), "CallProvider");
        attempt("not a Service", new Editor(editor(List.of("Provider"), "$Service", "$Blank"), List.of("CallProvider")), "CallProvider");
        Editor weak = new Editor(APP, List.of("Provider"), "use", "other", "java/lang/Object", "LinkageErrors$Protected");
        attempt("not public", new Editor(weak, List.of("CallProvider")), "CallProvider");
        attempt("final field", editor(List.of("Reassign"), "$Api", "$Reassign"), "Reassign");
    }

    static void constraints() throws ClassNotFoundException {
        for (boolean loaded : new boolean[] {false, true}) {
            for (String client : List.of("PassToken", "PassThenLoad", "FetchToken", "OverrideToken", "MakeToken")) {
                Editor parent = new Editor(APP, List.of("Token", "Keeper", "Maker"));
                Editor child = new Editor(parent, List.of("Token", client));
                if (loaded) {
                    Class.forName("LinkageErrors$Token", false, parent);
                    Class.forName("LinkageErrors$Token", false, child);
                }
                attempt(client + (loaded ? " after loading" : ""), child, client);
            }
        }
    }

    static void modules() {
        ModuleReference reference = new ModuleReference(ModuleDescriptor.newModule("m").version("1.2").exports("p").build(), null) {
            public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.of(reference).filter(r -> name.equals("m")); }
            public Set<ModuleReference> findAll() { return Set.of(reference); }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("m"));
        for (String target : List.of("LinkageErrors$Api", "java/util/logging/Level", "jdk/internal/misc/VM", "java/util/List")) {
            Editor editor = new Editor(APP, List.of("Array"), "LinkageErrors$Array", "p/LinkageErrors$Array", "LinkageErrors$Api", target);
            ModuleLayer.boot().defineModules(configuration, name -> editor);
            attempt("module with " + target, editor, "p.LinkageErrors$Array");
        }
    }

    static void malformed() {
        attempt("unrelated", new Editor(editor(List.of("Replace"), "$Api", "$Empty"), List.of("Assign")), "Assign");
        attempt("needed by the verifier", editor(List.of("Assign"), "$Replace", "$Absent"), "Assign");
        attempt("wrong type", editor(List.of("Construct"), "(I)V", "(F)V"), "Construct");
        attempt("bad name", editor(List.of("Call"), "use", "u.e"), "Call");
        attempt("wrong name", editor(List.of("Call"), "$Call", "$Cull"), "Call");
        for (UnaryOperator<byte[]> damage : List.<UnaryOperator<byte[]>>of(
                bytes -> java.util.Arrays.copyOf(bytes, 40),
                bytes -> java.util.Arrays.copyOf(bytes, bytes.length + 1),
                bytes -> { bytes[0] = 0; return bytes; },
                bytes -> { bytes[7] = 99; return bytes; },
                bytes -> { bytes[10] = 2; return bytes; })) {
            Editor editor = new Editor(APP, List.of("Call"));
            editor.damage = damage;
            attempt("damaged", editor, "Call");
        }
    }

    public static void main(String[] args) throws Exception {
        members();
        selection();
        constraints();
        modules();
        malformed();
    }
}
