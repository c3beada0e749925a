import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads move money between accounts, with garbage to keep the collector moving them. */
public class Ledger {
    static class Account {
        int balance = 100;
        String note;
        int unused;
    }

    static final Account[] accounts = new Account[4];
    static final int[] copied = new int[4];
    static final AtomicInteger moves = new AtomicInteger();
    static long clock;

    static int fee(int amount) {
        int fee = amount / 10;
        return fee + 1;
    }

    static void move(Account from, Account to, int amount) {
        int cost = amount + fee(amount);
        from.balance -= cost;
        to.balance += amount;
        clock = System.nanoTime();
        moves.incrementAndGet();
    }

    static void work(int first, int rounds) {
        for (int round = 0; round < rounds; round++) {
            List<String> garbage = new ArrayList<>();
            for (int i = 0; i < 5_000; i++) {
                garbage.add("item " + i);
            }
            move(accounts[first], accounts[first + 1], round);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < accounts.length; i++) {
            accounts[i] = new Account();
        }
        Account last = accounts[3];
        last.note = "opened";
        System.out.println("started");
        Thread other = new Thread(() -> work(2, 12), "other");
        other.start();
        work(0, 12);
        other.join();
        System.arraycopy(new int[] {5, 6}, 0, copied, 1, 2);
        try {
            fee(1 / copied[0]);
        } catch (ArithmeticException e) {
            System.out.println("caught");
        }
        int total = last.balance + fee(50);
        System.out.println("total " + total);
        System.out.println("done");
    }
}
