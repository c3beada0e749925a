package shop;

import java.util.concurrent.locks.LockSupport;

/** Has as many threads and frames as its argument says, and a million-element array. */
public class Crowd {
    static void descend(int depth, int[] big) {
        if (depth > 1) {
            descend(depth - 1, big);
            return;
        }
        for (int i = 0; i < big.length; i++) { // bottom
            big[i] = i;
        }
        big[0] = 0; // filled
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        for (int i = 0; i < count; i++) {
            Thread guest = new Thread(null, () -> { while (true) LockSupport.park(); }, "guest " + i, 128 << 10);
            guest.setDaemon(true);
            guest.start();
        }
        Thread.yield();
        descend(count, new int[1_000_000]);
    }
}
