import java.lang.management.*;
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;

@SuppressWarnings("deprecation")
public class ManagedThreads {
    static final com.sun.management.ThreadMXBean THREADS = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile int holding;
    static volatile Object sink;

    static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void meet(int count) {
        synchronized (ManagedThreads.class) {
            holding++;
        }
        while (holding < count) {
            Thread.yield();
        }
    }

    static void crossMonitors(Object first, Object second) {
        synchronized (first) {
            meet(2);
            synchronized (second) {
                sink = first;
            }
        }
    }

    static void crossLocks(ReentrantLock first, ReentrantLock second) {
        first.lock();
        meet(4);
        second.lock();
    }

    static List<String> names(long[] ids) {
        return ids == null ? null : Arrays.stream(THREADS.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList();
    }

    static void awaitDeadlocked(int count) throws InterruptedException {
        while (THREADS.findDeadlockedThreads() == null || THREADS.findDeadlockedThreads().length < count) {
            Thread.sleep(1);
        }
        System.out.println(names(THREADS.findMonitorDeadlockedThreads()) + " " + names(THREADS.findDeadlockedThreads()));
    }

    static void describe(Thread thread) {
        ThreadInfo info = THREADS.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        System.out.println(String.join(" ", info.getThreadName(), "" + info.getThreadState(), info.getLockInfo().getClassName(),
                "" + info.getLockOwnerName(), "" + info.isDaemon(), "" + info.getBlockedTime(), info.getStackTrace()[0].getMethodName()));
        for (MonitorInfo monitor : info.getLockedMonitors()) {
            System.out.println("  holds " + monitor.getClassName() + " at depth " + monitor.getLockedStackDepth());
        }
        for (LockInfo lock : info.getLockedSynchronizers()) {
            System.out.println("  owns " + lock.getClassName());
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(names(THREADS.findDeadlockedThreads()));
        int live = THREADS.getThreadCount(), daemons = THREADS.getDaemonThreadCount();
        long started = THREADS.getTotalStartedThreadCount();
        Object list = new ArrayList<>(), map = new HashMap<>(), idle = new Object();
        Thread left = start("left", () -> crossMonitors(list, map));
        start("right", () -> crossMonitors(map, list));
        awaitDeadlocked(2);
        ReentrantLock fair = new ReentrantLock(true), unfair = new ReentrantLock();
        Thread up = start("up", () -> crossLocks(fair, unfair));
        start("down", () -> crossLocks(unfair, fair));
        awaitDeadlocked(4);
        Thread waiter = start("waiter", () -> {
            synchronized (idle) {
                try {
                    idle.wait(100_000);
                } catch (InterruptedException e) {
                    return;
                }
            }
        });
        while (waiter.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        List.of(left, up, waiter).forEach(ManagedThreads::describe);
        System.out.println(THREADS.getThreadInfo(waiter.getId()).getWaitedCount() + " " + THREADS.getThreadInfo(up.getId(), 2).getStackTrace().length);
        System.out.println(List.of(THREADS.getThreadCount() - live, THREADS.getDaemonThreadCount() - daemons,
                THREADS.getTotalStartedThreadCount() - started, THREADS.getPeakThreadCount() >= live + 5));
        System.out.println(THREADS.dumpAllThreads(true, true).length == THREADS.getAllThreadIds().length);

        THREADS.setThreadContentionMonitoringEnabled(true);
        long time = THREADS.getCurrentThreadCpuTime(), bytes = THREADS.getCurrentThreadAllocatedBytes();
        sink = new byte[1 << 20];
        Thread.sleep(30);
        System.out.println(List.of(THREADS.getCurrentThreadCpuTime() > time, (THREADS.getCurrentThreadAllocatedBytes() - bytes) >> 20,
                THREADS.getThreadInfo(Thread.currentThread().getId()).getWaitedTime() >= 20));
        waiter.interrupt();
        waiter.join();
        System.out.println(THREADS.getThreadInfo(waiter.getId()) + " " + THREADS.getThreadCpuTime(1L << 40));
    }
}
