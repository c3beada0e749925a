public class HotExceptions {
    static class Signal extends Exception {
        final int code;

        Signal(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    static long cleanups;

    static synchronized int descend(int depth, int i) throws Signal {
        try {
            if (depth > 0) {
                return depth + descend(depth - 1, i);
            }
            if (i % 3 == 0) {
                throw new Signal(i);
            }
            return 1000 / (i % 100);
        } finally {
            cleanups += depth;
        }
    }

    public static void main(String[] args) {
        long total = 0;
        double weight = 0;
        for (int i = 0; i < 30_000; i++) {
            try {
                weight += 0.5;
                total += descend(i & 3, i);
                weight += 0.25;
            } catch (Signal e) {
                total -= e.code;
            } catch (ArithmeticException e) {
                total += e.getStackTrace().length;
            }
        }
        System.out.println(total + " " + weight + " " + cleanups + " " + Thread.holdsLock(HotExceptions.class));
    }
}
