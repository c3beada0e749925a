import java.util.ArrayDeque;
import java.util.Queue;

public class WaitAndNotify {
    final Queue<Integer> items = new ArrayDeque<>();
    long total;

    synchronized void put(int item) throws InterruptedException {
        while (items.size() == 3) {
            wait();
        }
        items.add(item);
        notifyAll();
    }

    synchronized boolean take() throws InterruptedException {
        synchronized (this) {
            while (items.isEmpty()) {
                wait(60_000);
            }
        }
        int item = items.remove();
        total += item;
        notifyAll();
        return item != 0;
    }

    public static void main(String[] args) throws Exception {
        WaitAndNotify buffer = new WaitAndNotify();
        Thread[] consumers = new Thread[3];
        for (int i = 0; i < consumers.length; i++) {
            consumers[i] = new Thread(() -> {
                try {
                    while (buffer.take()) {
                        Thread.onSpinWait();
                    }
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            consumers[i].start();
        }
        for (int item = 1000; item > -consumers.length; item--) {
            buffer.put(Math.max(item, 0));
        }
        for (Thread consumer : consumers) {
            consumer.join();
        }
        synchronized (buffer) {
            buffer.wait(3);
            System.out.println(buffer.total + " " + Thread.holdsLock(buffer));
            try {
                buffer.wait(-1);
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
        try {
            buffer.wait();
        } catch (IllegalMonitorStateException e) {
            System.out.println(e);
        }
    }
}
