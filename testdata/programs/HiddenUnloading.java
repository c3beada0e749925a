import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.function.Supplier;

public class HiddenUnloading {
    public static class Plugin implements Supplier<Object> {
        static final StringBuilder STATE = new StringBuilder("only in the plugin");

        public Object get() {
            System.gc();
            return STATE.append('!');
        }
    }

    interface Keeper {
        Object keep(Lookup plugin) throws Throwable;
    }

    static Object kept;

    static Supplier<?> make(Lookup plugin) throws Exception {
        return (Supplier<?>) plugin.lookupClass().getConstructor().newInstance();
    }

    static WeakReference<Class<?>> defineAndKeep(Keeper keeper, ClassOption... options) throws Throwable {
        byte[] file = HiddenUnloading.class.getResourceAsStream("HiddenUnloading$Plugin.class").readAllBytes();
        Lookup plugin = MethodHandles.lookup().defineHiddenClass(file, true, options);
        kept = keeper.keep(plugin);
        return new WeakReference<>(plugin.lookupClass());
    }

    static boolean survives(WeakReference<?> reference) {
        for (int i = 0; i < 3 && !reference.refersTo(null); i++) {
            System.gc();
        }
        return !reference.refersTo(null);
    }

    static String useKept() {
        return kept instanceof Supplier<?> plugin ? " " + plugin.get() : "";
    }

    static void check(String what, Keeper keeper, ClassOption... options) throws Throwable {
        WeakReference<Class<?>> plugin = defineAndKeep(keeper, options);
        System.out.print(what + " " + survives(plugin) + useKept());
        kept = null;
        System.out.println(" " + survives(plugin));
    }

    /** A handle that is called often gets a class of its own. */
    static long callOften(int bound) throws Throwable {
        MethodHandle max = MethodHandles.lookup().findStatic(Math.class, "max", MethodType.methodType(int.class, int.class, int.class));
        MethodHandle atLeast = MethodHandles.insertArguments(max, 0, bound);
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            sum += (int) atLeast.invokeExact(i);
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        check("nothing", plugin -> null);
        check("strong", plugin -> null, ClassOption.STRONG);
        check("mirror", Lookup::lookupClass);
        check("instance", HiddenUnloading::make);
        check("array", plugin -> Array.newInstance(plugin.lookupClass(), 1));
        check("method", plugin -> plugin.lookupClass().getMethod("get"));

        long sum = 0, before = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        for (int round = 0; round < 4; round++) {
            for (int bound = 0; bound < 30; bound++) {
                sum += callOften(bound);
            }
            System.gc();
        }
        System.out.println(sum + " " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() - before > 60));
    }
}
