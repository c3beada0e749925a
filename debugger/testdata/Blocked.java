import java.util.concurrent.locks.LockSupport;

public class Blocked {
    static final Object lock = new Object(), held = new Object();
    static volatile boolean done;

    static String probe() throws InterruptedException {
        synchronized (lock) {
            System.gc();
            Thread.sleep(1);
            return Thread.currentThread().getName();
        }
    }

    static void spin() {
        while (true) {}
    }

    static void ready() {}

    interface Wait { void run() throws InterruptedException; }

    static Thread start(String name, Thread.State state, Wait wait) {
        Thread thread = new Thread(() -> {
            try {
                wait.run();
                System.out.println(name + (done ? " woke" : " woke early"));
            } catch (InterruptedException interrupted) {
                System.out.println(name + " was interrupted");
            }
        }, name);
        thread.start();
        while (thread.getState() != state) Thread.yield();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Thread sleeper = start("sleeper", Thread.State.TIMED_WAITING, () -> Thread.sleep(600_000));
        Thread parker = start("parker", Thread.State.WAITING, LockSupport::park);
        Thread waiter = start("waiter", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        Thread entrant;
        synchronized (held) {
            entrant = start("entrant", Thread.State.BLOCKED, () -> { synchronized (held) {} });
            ready();
            done = true;
        }
        entrant.join();
        sleeper.interrupt();
        sleeper.join();
        LockSupport.unpark(parker);
        parker.join();
        synchronized (lock) { lock.notify(); }
    }
}
