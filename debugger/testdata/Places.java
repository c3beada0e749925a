import java.net.*;
import java.util.function.*;

public class Places {
    static int add(int a, int b) { return a + b; }

    static String add(String a, String b) { return a + b; }

    static void guarded(boolean fail) {
        try {
            if (fail) throw new IllegalStateException();
        } finally {
            add(1, 2);
        }
    }

    public static class Plugin implements Runnable {
        public void run() {
            System.out.println("plugin");
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 3; i++) {
            add("a", "b");
        }
        IntSupplier later = () -> add(3, 4);
        later.getAsInt();
        guarded(false);
        try {
            guarded(true);
        } catch (IllegalStateException expected) {
        }
        URL[] here = {Places.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int i = 0; i < 2; i++) {
            ((Runnable) new URLClassLoader(here, null).loadClass("Places$Plugin").getConstructor().newInstance()).run();
        }
    }
}
