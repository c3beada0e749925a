import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.function.IntFunction;

/** Exceptions that repeat, but not quite: each must have its own message and the trace of its own stack. */
public class HotTraces implements IntFunction<RuntimeException> {
    static final Object[] THINGS = {1, 2L, "three", null};
    static final Map<String, Integer> SEEN = new TreeMap<>();
    static final int[] EMPTY = {};

    static int fail(int i) {
        switch (i % 4) {
            case 0: return EMPTY[i % 1000 < 900 ? i % 24 / 8 * 5 : -i];
            case 1: return i / EMPTY.length;
            case 2: return ((Number & Comparable<?>) THINGS[i % 8 == 2 ? 2 : 3]).intValue();
            default: return i % 8 == 3 ? ((String) THINGS[i / 8 % 2]).length() : ((int[]) THINGS[0]).length;
        }
    }

    static int descend(int depth, int i) {
        if (depth == 0) {
            return fail(i);
        }
        if (i / 40 % 2 == 0) {
            return descend(depth - 1, i) + 1;
        }
        return descend(depth - 1, i) + 2;
    }

    @Override
    public RuntimeException apply(int i) {
        try {
            descend(i % 500 < 480 ? i / 100 % 3 : 150, i);
            throw new AssertionError();
        } catch (RuntimeException e) {
            return e;
        }
    }

    static void gather(IntFunction<RuntimeException> source, RuntimeException old) {
        RuntimeException[] all = new RuntimeException[2000];
        for (int i = 0; i < all.length; i++) {
            all[i] = source.apply(i);
            old.fillInStackTrace();
        }
        System.gc();
        Set<String> messages = Collections.newSetFromMap(new IdentityHashMap<>());
        for (RuntimeException e : all) {
            String message = e.getMessage();
            int lines = 0;
            for (StackTraceElement element : e.getStackTrace()) {
                lines = lines * 31 + element.getLineNumber();
            }
            SEEN.merge(message.replaceAll("-\\d+", "negative") + " " + lines, messages.add(message) ? 1 : 1_000_000, Integer::sum);
        }
        System.out.println(Arrays.toString(old.getStackTrace()));
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        RuntimeException old = new RuntimeException();
        gather(new HotTraces(), old);
        gather(new HotTraces(), old);
        URL[] path = {HotTraces.class.getProtectionDomain().getCodeSource().getLocation()};
        gather((IntFunction<RuntimeException>) new URLClassLoader(path, null).loadClass("HotTraces").getConstructor().newInstance(), old);
        SEEN.forEach((what, count) -> System.out.println(count + " " + what.replaceAll("@\\w+", "")));
    }
}
