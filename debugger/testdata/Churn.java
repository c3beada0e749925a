import java.net.*;
import java.util.function.*;

public class Churn {
    static volatile boolean running = true;

    static void pause() {}

    public static void main(String[] args) throws Exception {
        Throwable early = Work.trace();
        URL[] here = {Churn.class.getProtectionDomain().getCodeSource().getLocation()};
        long total = 0;
        while (running) {
            for (int i = 0; i < 300; i++) {
                total += Work.run(i).length();
            }
            try (URLClassLoader loader = new URLClassLoader(here, null)) {
                ((Runnable) loader.loadClass("Churn$Plugin").getConstructor().newInstance()).run();
            }
            pause();
        }
        System.gc();
        System.gc();
        pause();
        System.out.println(early.getStackTrace()[0]);
    }

    public static class Plugin implements Runnable {
        public void run() {}
    }
}

class Work {
    static Throwable trace() { return new Throwable(); }

    static String run(int n) {
        IntSupplier next = () -> n + 1;
        return "item " + next.getAsInt();
    }
}
