import java.util.concurrent.atomic.AtomicLong;

/** After JDK 17 these methods throw, or are gone. */
public class ThreadControl {
    static final AtomicLong COUNT = new AtomicLong();

    static void call(Thread thread, String method) throws ReflectiveOperationException {
        Thread.class.getMethod(method).invoke(thread);
    }

    static void awaitProgress() throws InterruptedException {
        for (long seen = COUNT.get(); COUNT.get() == seen; ) {
            Thread.sleep(1);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            try {
                while (true) {
                    COUNT.incrementAndGet();
                }
            } catch (Error stopped) {
                System.out.println(stopped);
            }
        });
        worker.setDaemon(true);
        worker.start();
        awaitProgress();
        try {
            call(worker, "suspend");
            call(worker, "suspend");
            long before = COUNT.get();
            Thread.sleep(20);
            System.out.println(COUNT.get() - before);
            call(worker, "resume");
            awaitProgress();
            call(worker, "stop");
            worker.join();
        } catch (ReflectiveOperationException e) {
            System.out.println(e + " " + e.getCause());
        }
    }
}
