import java.util.function.IntSupplier;

/** Loads a plug-in, makes it hot and drops it, again and again. */
public class Redeploy {
    public static class Plugin implements Runnable, IntSupplier {
        static final int[] calls = new int[1];

        public int getAsInt() {
            IntSupplier next = () -> ++calls[0];
            return next.getAsInt();
        }

        public void run() {}
    }

    static class Isolated extends ClassLoader {
        Object deploy() throws Exception {
            byte[] file = Redeploy.class.getResourceAsStream("Redeploy$Plugin.class").readAllBytes();
            return defineClass(null, file, 0, file.length).getConstructor().newInstance();
        }
    }

    public static void collect() {
        System.gc();
    }

    static void serve(Object plugin) {
        for (int i = 0; i < 30_000; i++) {
            ((IntSupplier) plugin).getAsInt();
        }
        ((Runnable) plugin).run();
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 14; round++) {
            serve(new Isolated().deploy());
            if (round % 4 != 0) {
                collect();
            }
        }
        System.out.println("done");
    }
}
