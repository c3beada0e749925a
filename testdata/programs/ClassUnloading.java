// options: -Xmx48m
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.function.*;

public class ClassUnloading {
    /** Each loader defines its own copy of this class. */
    public static class Plugin implements IntSupplier, Runnable {
        static final int[] BALLAST = new int[1 << 20];
        static final IntUnaryOperator STEP = n -> n + ++BALLAST[n & 7];

        public int getAsInt() {
            return STEP.applyAsInt(3);
        }

        public void run() {
            throw new IllegalStateException("after " + getAsInt());
        }
    }

    static class Isolated extends ClassLoader {
        Isolated(ClassLoader parent) {
            super(parent);
        }

        Class<?> definePlugin() throws Exception {
            byte[] file = ClassUnloading.class.getResourceAsStream("ClassUnloading$Plugin.class").readAllBytes();
            return defineClass("ClassUnloading$Plugin", file, 0, file.length);
        }
    }

    static Object kept;

    interface Keeper {
        Object keep(Class<?> plugin) throws Exception;
    }

    static Class<?> load() throws Exception {
        return new Isolated(ClassUnloading.class.getClassLoader()).definePlugin();
    }

    static IntSupplier make(Class<?> plugin) throws Exception {
        return (IntSupplier) plugin.getConstructor().newInstance();
    }

    static WeakReference<Class<?>> loadAndKeep(Keeper keeper) throws Exception {
        Class<?> plugin = load();
        kept = keeper.keep(plugin);
        return new WeakReference<>(plugin);
    }

    static boolean survives(WeakReference<?> reference) {
        for (int i = 0; i < 3 && !reference.refersTo(null); i++) {
            System.gc();
        }
        return !reference.refersTo(null);
    }

    static void check(String what, Keeper keeper, Function<Object, Object> use) throws Exception {
        WeakReference<Class<?>> plugin = loadAndKeep(keeper);
        System.out.print(what + " " + survives(plugin) + " " + use.apply(kept));
        kept = null;
        System.out.println(" " + survives(plugin));
    }

    static int heat(IntSupplier plugin, int calls) {
        int sum = 0;
        for (int i = 0; i < calls; i++) {
            sum += plugin.getAsInt();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        check("nothing", plugin -> make(plugin).getAsInt(), kept -> kept);
        check("instance", ClassUnloading::make, kept -> ((IntSupplier) kept).getAsInt());
        check("class", plugin -> plugin, kept -> ((Class<?>) kept).getClassLoader().getClass());
        check("loader", Class::getClassLoader, kept -> ((ClassLoader) kept).getUnnamedModule().isNamed());
        check("array", plugin -> java.lang.reflect.Array.newInstance(plugin, 0), kept -> kept.getClass().getName());
        check("constructor", Class::getConstructor, Object::toString);
        check("stack trace", plugin -> {
            try {
                ((Runnable) make(plugin)).run();
                return null;
            } catch (IllegalStateException e) {
                return e;
            }
        }, kept -> ((Throwable) kept).getStackTrace()[0]);

        int sum = 0;
        for (int i = 0; i < 30; i++) { // more than twice the heap, unless they go
            sum += heat(make(load()), 5_000);
        }
        System.out.println(sum + " " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() >= 20));
    }
}
