public class Monitors {
    static int classCount;
    int count;

    static synchronized void addToClass() {
        classCount++;
    }

    synchronized void add(int depth) {
        int before = count;
        if (depth > 0) {
            add(depth - 1);
            return;
        }
        if (before % 500 == 0) {
            Thread.yield();
        }
        count = before + 1;
    }

    synchronized void fail() {
        throw new IllegalStateException();
    }

    static int nest(Object lock, int depth) {
        synchronized (lock) {
            return depth == 0 ? lock.hashCode() : nest(lock, depth - 1);
        }
    }

    public static void main(String[] args) throws Exception {
        Monitors shared = new Monitors();
        int hash = shared.hashCode();
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 10_000; i++) {
                    shared.add(i % 3);
                    addToClass();
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(shared.count + " " + classCount + " " + (shared.hashCode() == hash));
        Object fresh = new Object();
        synchronized (fresh) {
            int whileLocked = nest(fresh, 1000);
            System.gc();
            System.out.println(Thread.holdsLock(fresh) + " " + (whileLocked == System.identityHashCode(fresh)));
        }
        try {
            shared.fail();
        } catch (IllegalStateException e) {
            System.out.println(Thread.holdsLock(shared) + " " + Thread.holdsLock(fresh));
        }
        try {
            shared.notify();
        } catch (IllegalMonitorStateException e) {
            e.printStackTrace(System.out);
        }
    }
}
