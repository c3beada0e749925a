import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;

/**
 * Defines and links class files, without running them, and prints a line for each: the stage that refused it and the
 * error, or "ok". The input file holds two lists: a library that the classes may use, and the classes.
 */
public class Oracle extends ClassLoader {
    static final Map<String, byte[]> library = new HashMap<>();

    public static void main(String[] args) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])));
                var out = new PrintWriter(System.out)) {
            for (int n = in.readInt(); n > 0; n--) {
                library.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
            for (int n = in.readInt(); n > 0; n--) {
                String verdict = new Oracle().judge(in.readUTF(), in.readNBytes(in.readInt()));
                out.println(verdict.replace('\n', '\t').replaceAll("[^\t -~]", "?"));
            }
        }
    }

    String judge(String name, byte[] bytes) {
        Class<?> defined;
        try {
            defined = defineClass(name, bytes, 0, bytes.length);
        } catch (LinkageError | SecurityException e) {
            return "define " + e;
        }
        try {
            // Looking for a member links the class, but neither initialises it nor loads its members' types.
            MethodHandles.privateLookupIn(defined, MethodHandles.lookup()).findStaticGetter(defined, "no such field", int.class);
            throw new AssertionError();
        } catch (NoSuchFieldException e) {
            return "ok";
        } catch (IllegalAccessException e) {
            return "link " + e.getCause();
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = library.get(name);
        return bytes == null ? super.loadClass(name, resolve) : defineClass(name, bytes, 0, bytes.length);
    }
}
