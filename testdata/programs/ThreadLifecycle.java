import java.util.concurrent.locks.LockSupport;

public class ThreadLifecycle {
    static volatile boolean released;

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
        System.out.println(thread.getName() + " " + state + " " + thread.isAlive());
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main.getName() + " " + main.getPriority() + " " + main.isDaemon() + " " + main.getThreadGroup().getParent().getName());
        ThreadLocal<String> local = ThreadLocal.withInitial(() -> "fresh"), inherited = new InheritableThreadLocal<>();
        local.set("main's");
        inherited.set("handed down");
        Object gate = new Object();
        Thread worker = new Thread(() -> {
            synchronized (gate) {
                Thread.currentThread().setName("renamed");
            }
            while (!released) {
                LockSupport.park();
            }
            System.out.println(local.get() + ", " + inherited.get());
            throw new IllegalStateException("dies");
        });
        worker.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " " + e));
        await(worker, Thread.State.NEW);
        synchronized (gate) {
            worker.start();
            await(worker, Thread.State.BLOCKED);
        }
        await(worker, Thread.State.WAITING);
        System.out.println(worker.getStackTrace()[0].getMethodName() + " " + Thread.getAllStackTraces().containsKey(worker));
        worker.join(5);
        released = true;
        LockSupport.unpark(worker);
        worker.join();
        await(worker, Thread.State.TERMINATED);
        try {
            worker.start();
        } catch (IllegalThreadStateException e) {
            System.out.println("started once " + worker.getThreadGroup() + " " + worker.getStackTrace().length);
        }
        Thread spinner = new Thread(() -> {
            while (released) {
                // A daemon that never yields must neither starve main nor keep the machine alive.
            }
        });
        spinner.setDaemon(true);
        spinner.start();
        Thread.sleep(2);
        new Thread(() -> {
            await(main, Thread.State.TERMINATED);
        }).start();
    }
}
