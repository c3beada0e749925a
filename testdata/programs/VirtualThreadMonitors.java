// jdk: 25
// options: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
import java.util.*;

/** With a single carrier, any of these would hang if a monitor kept a virtual thread mounted. */
public class VirtualThreadMonitors {
    static final Object LOCK = new Object();
    static int count, turn;

    interface Task {
        void run() throws InterruptedException;
    }

    static Thread start(boolean virtual, Task task) {
        return (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> {
            try {
                task.run();
            } catch (InterruptedException e) {
                System.out.println("interrupted " + Thread.interrupted() + " in " + e.getStackTrace()[0]);
            }
        });
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
        System.out.println(state + " in " + thread.getStackTrace()[0]);
    }

    static synchronized void increment(int depth) throws InterruptedException {
        int seen = count;
        Thread.yield();
        count = seen + 1;
        if (depth > 0) {
            increment(depth - 1);
        }
    }

    static void waitFor(long millis) throws InterruptedException {
        synchronized (LOCK) {
            synchronized (LOCK) {
                LOCK.wait(millis);
            }
            System.out.println("holds " + Thread.holdsLock(LOCK));
        }
    }

    public static void main(String[] args) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 59; i >= 0; i--) {
            int mine = i;
            threads.add(start(i % 10 != 0, () -> {
                increment(2);
                synchronized (LOCK) {
                    while (turn != mine) {
                        LOCK.wait(mine % 3);
                    }
                    turn++;
                    LOCK.notifyAll();
                }
            }));
        }
        System.gc();
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(count + " " + turn);

        start(true, () -> waitFor(5)).join();
        Thread interrupted = start(true, () -> waitFor(0));
        await(interrupted, Thread.State.WAITING);
        interrupted.interrupt();
        interrupted.join();
        Thread notified = start(true, () -> waitFor(100_000));
        await(notified, Thread.State.TIMED_WAITING);
        synchronized (LOCK) {
            LOCK.notify();
            await(notified, Thread.State.BLOCKED);
        }
        notified.join();
    }
}
