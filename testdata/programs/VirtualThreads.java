// jdk: 21
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

public class VirtualThreads {
    static long descend(int depth, String label) throws InterruptedException {
        double kept = depth / 2.0;
        if (depth == 0) {
            Thread.sleep(1);
            Thread.yield();
            return label.length();
        }
        return descend(depth - 1, label + depth) + (long) kept;
    }

    public static void main(String[] args) throws Exception {
        AtomicLong total = new AtomicLong();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 500; i++) {
                int depth = i % 12;
                executor.submit(() -> total.addAndGet(descend(depth, "")));
            }
            System.gc();
        }
        System.out.println(total);
        SynchronousQueue<String> handoff = new SynchronousQueue<>();
        Thread taker = Thread.ofVirtual().name("taker").start(() -> {
            try {
                while (true) {
                    System.out.println(handoff.take() + " " + Thread.currentThread().isVirtual());
                }
            } catch (InterruptedException e) {
                System.out.println(Thread.currentThread().getName() + " interrupted");
            }
        });
        handoff.put("one");
        handoff.put("two");
        taker.interrupt();
        taker.join();
    }
}
