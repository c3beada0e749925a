/** Has work that only an evaluation does. */
public class Heavy {
    static final Object lock = new Object();

    static int rare() {
        throw new IllegalStateException();
    }

    static long sum(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try {
                sum += i % 100_000 == 0 ? rare() : i;
            } catch (IllegalStateException e) {
                sum += i + 1;
            }
        }
        return sum;
    }

    static void waitAtLast(int count) throws InterruptedException {
        for (int i = 0; i <= count; i++) {
            synchronized (lock) {
                if (i == count) {
                    lock.wait();
                }
            }
        }
    }

    static void pause() {}

    public static void main(String[] args) {
        pause();
        System.out.println(Thread.holdsLock(lock));
    }
}
