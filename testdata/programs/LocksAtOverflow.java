// options: -Xss256k -XX:-PrintWarnings
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** An overflow of the stack never cuts short the library's critical sections, so a lock is wholly taken or not at all. */
public class LocksAtOverflow {
    static int broken;

    static void dive(ReentrantReadWriteLock[] locks, int[] next) {
        try {
            dive(locks, next);
        } catch (StackOverflowError e) {
            if (next[0] == locks.length) return;
            locks[next[0]++].readLock().lock();
            throw e;
        }
    }

    public static void main(String[] args) throws Exception {
        ReentrantReadWriteLock[] locks = new ReentrantReadWriteLock[200];
        for (int i = 0; i < locks.length; i++) {
            ReentrantReadWriteLock lock = locks[i] = new ReentrantReadWriteLock();
            lock.readLock().lock(); // the first reader takes a shorter path
        }
        Thread diver = new Thread(() -> {
            locks[0].readLock().lock(); // loads what the longer one needs
            dive(locks, new int[1]);
            for (ReentrantReadWriteLock lock : locks) {
                if (lock.getReadLockCount() != 1 + lock.getReadHoldCount()) broken++;
            }
        });
        diver.start();
        diver.join();
        System.out.println(broken + " broken");
    }
}
