import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class WeakReferences {
    static final CountDownLatch RELEASED = new CountDownLatch(2);

    static class Finalised {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            RELEASED.countDown();
        }
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new int[] {1};
        Reference<Object> strong = new WeakReference<>(kept, queue), weak = new WeakReference<>(new Object(), queue);
        Reference<Object> phantom = new PhantomReference<>(new Object(), queue), soft = new SoftReference<>(new StringBuilder("soft"));
        Map<Object, String> table = new WeakHashMap<>();
        table.put(kept, "kept");
        table.put(new Object(), "dropped");
        Cleaner.create().register(new Object(), RELEASED::countDown);
        new Finalised();
        System.gc();
        System.out.println((strong.get() == kept) + " " + strong.refersTo(kept) + " " + weak.get() + " " + phantom.refersTo(null) + " " + soft.get());
        System.out.println(Set.of(queue.remove(), queue.remove()).equals(Set.of(weak, phantom)) + " " + queue.poll());
        while (!RELEASED.await(5, TimeUnit.MILLISECONDS) || table.size() > 1) {
            System.gc();
        }
        System.out.println(table.values() + " " + strong.enqueue() + " " + strong.get() + " " + (queue.poll() == strong));
        Reference.reachabilityFence(kept);
    }
}
