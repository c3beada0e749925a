public class FinallyBlocks {
    record Resource(String name, boolean failsToClose) implements AutoCloseable {
        @Override
        public void close() {
            System.out.println("closing " + name);
            if (failsToClose) {
                throw new IllegalStateException(name);
            }
        }
    }

    @SuppressWarnings("finally")
    static long overridden() {
        try {
            throw new Error("lost");
        } finally {
            return 1L << 40;
        }
    }

    static int kept() {
        int n = 1;
        try {
            return n;
        } finally {
            n = 2;
        }
    }

    static String nested(int n) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < 3; i++) {
            try {
                try {
                    if (i == n) continue;
                    if (i + 1 == n) throw new java.io.IOException();
                    if (i + 2 == n) break;
                    path.append(10 / (n + i - 4));
                } catch (java.io.IOException e) {
                    path.append('c');
                    throw new UnsupportedOperationException(e);
                } finally {
                    path.append('f');
                }
            } catch (UnsupportedOperationException | ArithmeticException e) {
                path.append(e.getClass().getSimpleName().charAt(0));
            } finally {
                path.append(';');
            }
        }
        return path.toString();
    }

    static void unwind(int depth, Object lock) {
        synchronized (lock) {
            try {
                unwind(depth / depth * depth - 1, lock);
            } finally {
                System.out.print(depth);
            }
        }
    }

    public static void main(String[] args) {
        System.out.println(overridden() + " " + kept());
        for (int n = 0; n < 6; n++) {
            System.out.println(nested(n));
        }
        try (Resource a = new Resource("a", true); Resource none = null; Resource b = new Resource("b", true)) {
            throw new RuntimeException("body");
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
        }
        try {
            unwind(4, args);
        } catch (ArithmeticException e) {
            System.out.println(" " + Thread.holdsLock(args));
        }
    }
}
