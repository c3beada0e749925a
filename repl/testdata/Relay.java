import java.util.concurrent.SynchronousQueue;

/** A virtual thread waits, with no carrier, for what the main thread then hands it. */
public class Relay {
    static final SynchronousQueue<String> queue = new SynchronousQueue<>();

    static void receive() {
        try {
            String got = queue.take();
            System.out.println(got);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void parked() {}

    public static void main(String[] args) throws Exception {
        Thread waiter = Thread.ofVirtual().name("waiter").start(Relay::receive);
        while (!waiter.toString().endsWith("/waiting")) {
            Thread.sleep(5);
        }
        parked();
        queue.put("baton");
        waiter.join();
    }
}
