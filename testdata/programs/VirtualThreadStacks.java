// jdk: 21
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreadStacks {
    static volatile boolean spinning, stop, released;

    static class ParksWhileInitialising {
        static {
            LockSupport.parkNanos(1_000_000);
            System.out.println("pinned by an initialiser");
        }
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
    }

    static void print(StackTraceElement[] trace) {
        System.out.println(Arrays.stream(trace).map(StackTraceElement::getMethodName).toList());
    }

    static String mixed(int depth, long wide, float narrow, int[] array) {
        if (depth == 0) {
            LockSupport.park();
            return "";
        }
        return (wide + mixed(depth - 1, wide * 31, narrow / 2, new int[] {depth}).hashCode()) + " " + narrow + " " + array[0];
    }

    public static void main(String[] args) throws Exception {
        Thread.ofVirtual().start(() -> {
            new Throwable().printStackTrace(System.out);
            StackWalker.getInstance().forEach(System.out::println);
            new ParksWhileInitialising();
        }).join();

        Thread shallow = Thread.ofVirtual().start(() -> System.out.println(mixed(2, 1L << 40, 3, new int[1])));
        Thread deep = Thread.ofVirtual().start(() -> System.out.println(mixed(900, 1L << 40, 3, new int[1])));
        await(shallow, Thread.State.WAITING);
        await(deep, Thread.State.WAITING);
        print(shallow.getStackTrace());
        System.out.println(deep.getStackTrace().length);
        System.gc();
        for (Thread thread : List.of(shallow, deep)) {
            LockSupport.unpark(thread);
            thread.join();
            print(thread.getStackTrace());
        }

        Thread spinner = Thread.ofVirtual().start(() -> {
            while (!stop) {
                spinning = true;
            }
        });
        while (!spinning) {
            Thread.sleep(1);
        }
        print(spinner.getStackTrace());
        stop = true;

        Object lock = new Object();
        Thread holder = Thread.ofVirtual().start(() -> {
            synchronized (lock) {
                while (!released) {
                    LockSupport.park();
                }
                System.out.println(Thread.holdsLock(lock));
            }
        });
        await(holder, Thread.State.WAITING);
        System.out.println(Arrays.toString(holder.getStackTrace()).contains("parkOnCarrierThread") ? "pinned" : "unmounted");
        released = true;
        LockSupport.unpark(holder);
        holder.join();
    }
}
