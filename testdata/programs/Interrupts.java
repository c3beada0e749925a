import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Interrupts {
    interface Blocking {
        void run() throws InterruptedException;
    }

    static void report(Blocking action) {
        try {
            action.run();
            System.out.println("returned, flag " + Thread.interrupted());
        } catch (InterruptedException e) {
            System.out.println(e + ", flag " + Thread.currentThread().isInterrupted());
        }
    }

    public static void main(String[] args) throws Exception {
        Object monitor = new Object();
        ReentrantLock held = new ReentrantLock();
        held.lock();
        Thread main = Thread.currentThread();
        Blocking[] actions = {() -> Thread.sleep(600_000), () -> { synchronized (monitor) { monitor.wait(); } }, main::join,
            () -> { while (!Thread.currentThread().isInterrupted()) LockSupport.parkNanos(Long.MAX_VALUE); },
            held::lockInterruptibly, new SynchronousQueue<>()::take, new CountDownLatch(1)::await};
        for (Blocking action : actions) {
            Thread blocked = new Thread(() -> report(action));
            blocked.start();
            while (blocked.getState() != Thread.State.WAITING && blocked.getState() != Thread.State.TIMED_WAITING) {
                Thread.yield();
            }
            blocked.interrupt();
            blocked.join();
            Thread early = new Thread(() -> {
                Thread.currentThread().interrupt();
                report(action);
            });
            early.start();
            early.join();
        }
        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        System.out.println("a permit is kept, and a deadline passes");
    }
}
