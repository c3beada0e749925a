import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class ConcurrentCollections {
    static int guarded, stampedCount;

    public static void main(String[] args) throws Exception {
        ConcurrentMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        ConcurrentSkipListSet<Integer> sorted = new ConcurrentSkipListSet<>();
        Queue<Integer> queue = new ConcurrentLinkedQueue<>();
        CopyOnWriteArrayList<Integer> once = new CopyOnWriteArrayList<>();
        LongAdder adder = new LongAdder();
        AtomicLongArray cells = new AtomicLongArray(3);
        AtomicReference<Integer> greatest = new AtomicReference<>(0);
        ReadWriteLock lock = new ReentrantReadWriteLock(true);
        StampedLock stamped = new StampedLock();
        Semaphore permits = new Semaphore(2);
        CyclicBarrier barrier = new CyclicBarrier(4, () -> System.out.println("round " + adder.sum()));
        Callable<Object> work = () -> {
            for (int i = 1; i <= 600; i++) {
                permits.acquire();
                counts.merge(i % 97, 1, Integer::sum);
                sorted.add(i * 7 % 101);
                queue.add(i);
                once.addIfAbsent(i % 5);
                adder.add(i);
                cells.addAndGet(i % 3, (long) i << 32);
                greatest.accumulateAndGet(i, Math::max);
                permits.release();
                lock.writeLock().lock();
                guarded++;
                lock.writeLock().unlock();
                long stamp = stamped.writeLock();
                stampedCount++;
                stamped.unlock(stamp);
                if (i % 200 == 0) {
                    barrier.await();
                }
            }
            return null;
        };
        ExecutorService pool = Executors.newCachedThreadPool();
        for (Future<Object> done : pool.invokeAll(Collections.nCopies(4, work))) {
            done.get();
        }
        pool.shutdown();
        System.out.println(List.of(counts.hashCode(), sorted.headSet(5), queue.size(), once.size(), cells, greatest, guarded, stampedCount));
    }
}
