import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Moves money between accounts on a pool of threads: monitors, locks, atomics and a concurrent map. */
public class Bank {
    static final class Account {
        private long balance;

        synchronized void add(long amount) {
            balance += amount;
        }

        synchronized long balance() {
            return balance;
        }
    }

    private final ConcurrentMap<Integer, Account> accounts = new ConcurrentHashMap<>();
    private final AtomicLong transfers = new AtomicLong();
    private final ReentrantLock auditLock = new ReentrantLock();
    private long audited;

    void transfer(int from, int to, long amount) {
        accounts.computeIfAbsent(from, id -> new Account()).add(-amount);
        accounts.computeIfAbsent(to, id -> new Account()).add(amount);
        transfers.incrementAndGet();
        if (amount > 900) {
            auditLock.lock();
            try {
                audited += amount;
            } finally {
                auditLock.unlock();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Bank bank = new Bank();
        List<Callable<Object>> batches = new ArrayList<>();
        for (int batch = 0; batch < 3000; batch++) {
            SplittableRandom random = new SplittableRandom(batch);
            batches.add(Executors.callable(() -> {
                for (int i = 0; i < 5000; i++) {
                    bank.transfer(random.nextInt(5000), random.nextInt(5000), random.nextInt(1000));
                }
            }));
        }
        ExecutorService pool = Executors.newFixedThreadPool(4);
        pool.invokeAll(batches);
        pool.shutdown();
        long checksum = 0;
        for (Account account : new TreeMap<>(bank.accounts).values()) {
            checksum = checksum * 31 + account.balance();
        }
        System.out.println(checksum + " " + bank.transfers + " " + bank.audited);
    }
}
