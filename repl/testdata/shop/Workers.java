import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

public class Workers {
    static final StringBuffer LEDGER = new StringBuffer("open");
    static final ReentrantLock TILL = new ReentrantLock();
    static final CountDownLatch BOTH = new CountDownLatch(2);

    static void meet() {
        BOTH.countDown();
        while (BOTH.getCount() > 0) {
            Thread.yield();
        }
    }

    static void clerk() {
        synchronized (LEDGER) {
            meet();
            TILL.lock();
        }
    }

    static void cashier() {
        int coins = 12;
        TILL.lock();
        meet();
        synchronized (LEDGER) {
            coins++;
        }
    }

    public static void main(String[] args) {
        Thread clerk = new Thread(Workers::clerk, "clerk"), cashier = new Thread(Workers::cashier, "cashier");
        clerk.start();
        cashier.start();
        while (clerk.getState() != Thread.State.WAITING || cashier.getState() != Thread.State.BLOCKED) {
            Thread.yield();
        }
        System.exit(3);
    }
}
