public class StackOverflowRecovery {
    static int depth, unwound;

    static long dive(long a, double b) {
        depth++;
        try {
            return dive(a + 1, b) + 1;
        } finally {
            unwound++;
        }
    }

    synchronized void locked() {
        locked();
    }

    @Override
    public String toString() {
        return new StringBuilder().append(this).toString();
    }

    static int bounded(int n) {
        return n == 0 ? 0 : 1 + bounded(n - 1);
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3; round++) {
            try {
                dive(0, 0);
            } catch (StackOverflowError e) {
                System.out.println(e + " " + (depth == unwound) + " " + (depth > 3000) + " " + e.getStackTrace().length + " " + e.getStackTrace()[9]);
            }
        }
        StackOverflowRecovery self = new StackOverflowRecovery();
        for (Runnable endless : new Runnable[] {self::locked, self::toString}) {
            try {
                endless.run();
            } catch (StackOverflowError e) {
                System.out.println("recovered, lock held: " + Thread.holdsLock(self));
            }
        }
        Thread roomy = new Thread(null, () -> System.out.println(bounded(100_000)), "roomy", 64 << 20);
        roomy.start();
        roomy.join();
    }
}
