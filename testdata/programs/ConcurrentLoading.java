import java.util.*;
import java.util.concurrent.*;

public class ConcurrentLoading {
    public static class Top {
        public static int value = Middle.value + 1;
    }

    public static class Middle extends Bottom {
        public static int value = 4;
    }

    public static class Bottom {}

    static class SlowLoader extends ClassLoader {
        final List<String> asked = new CopyOnWriteArrayList<>();

        static {
            registerAsParallelCapable();
        }

        SlowLoader() {
            super(null);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            asked.add(name);
            try (java.io.InputStream in = getSystemResourceAsStream(name + ".class")) {
                Thread.sleep(1);
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException | InterruptedException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static class SerialLoader extends SlowLoader {}

    static class Doomed {
        static int value = 1 / Integer.parseInt("0");
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(5);
        for (SlowLoader loader : List.of(new SlowLoader(), new SerialLoader())) {
            Callable<Object> read = () -> Class.forName("ConcurrentLoading$Top", true, loader).getField("value").get(null);
            for (Future<Object> result : pool.invokeAll(Collections.nCopies(5, read))) {
                System.out.print(result.get());
            }
            System.out.println(loader.asked);
        }
        pool.shutdown();
        Thread first = new Thread(() -> Doomed.value++, "long gone");
        first.start();
        first.join();
        try {
            Doomed.value++;
        } catch (NoClassDefFoundError e) {
            e.printStackTrace(System.out);
        }
    }
}
