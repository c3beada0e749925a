import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.IntSupplier;

public class ClassLoaders {
    public static class Plugin implements IntSupplier {
        static int count;

        @Override
        public int getAsInt() {
            return ++count + (count > 1 ? Helper.bonus() : 0);
        }
    }

    public static class Helper {
        public static int bonus() {
            return 100;
        }
    }

    static byte[] bytesOf(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    static class Isolating extends ClassLoader {
        final String refused;

        Isolating(String name, String refused) {
            super(name, null);
            this.refused = refused;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            System.out.println(getName() + " asked for " + name);
            if (name.endsWith(refused)) {
                throw new ClassNotFoundException(name);
            }
            return define(name, bytesOf(name));
        }

        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }

        void definePart(int offset, int length) {
            defineClass("Part", new byte[3], offset, length);
        }

        IntSupplier plugin() throws ReflectiveOperationException {
            return (IntSupplier) Class.forName("ClassLoaders$Plugin", true, this).getConstructor().newInstance();
        }
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (LinkageError | RuntimeException e) {
            System.out.println(e.toString().replaceAll("@\\p{XDigit}+", "") + " / " + e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        Isolating whole = new Isolating("whole", "nothing"), partial = new Isolating("partial", "Helper");
        IntSupplier a = whole.plugin(), b = partial.plugin();
        System.out.println(a.getAsInt() + " " + a.getAsInt() + " " + b.getAsInt() + " " + (a.getClass() == b.getClass()) + " " + Plugin.count);
        attempt(b::getAsInt);
        attempt(b::getAsInt);
        attempt(() -> ((Plugin) a).getAsInt());
        byte[] helper = bytesOf("ClassLoaders$Helper"), future = helper.clone();
        future[7] = 120;
        attempt(() -> whole.define("ClassLoaders$Helper", helper));
        attempt(() -> whole.define("Other", helper));
        attempt(() -> whole.define("java.lang.Mine", helper));
        attempt(() -> partial.define(null, Arrays.copyOf(helper, 40)));
        attempt(() -> partial.define("ClassLoaders$Helper", future));
        attempt(() -> partial.define("Text", "plain text".getBytes()));
        attempt(() -> whole.definePart(2, 5));
        attempt(() -> whole.definePart(0, -1));
        System.out.println(Class.forName("[LClassLoaders$Plugin;", false, whole).getClassLoader().getName());
    }
}
