import java.util.*;
import java.util.concurrent.locks.LockSupport;

/** What every interface debugs. Each size is multiplied by the first argument. With a second, it ends where it would first stop. */
public class Shop {
    static class Order {
        final int id;
        final String customer;
        long total;

        Order(int id) {
            this.id = id;
            this.customer = "customer " + id;
        }
    }

    static int scale;
    static long sum;
    static final List<Order> orders = new ArrayList<>();
    static final Map<Integer, Order> byId = new HashMap<>();
    static Order last;
    static String state;

    public static void main(String[] args) throws Exception {
        scale = Integer.parseInt(args[0]);
        for (int i = 0; i < 100_000 * scale; i++) {
            orders.add(last = new Order(i));
            byId.put(i, last);
        }
        for (int i = 0; i < 100 * scale; i++) {
            Thread clerk = new Thread(LockSupport::park, "clerk " + i);
            clerk.setDaemon(true);
            clerk.start();
        }
        for (int i = 0; i < 200 * scale; i++) {
            try {
                Class.forName("Rules$Rule" + i);
            } catch (ExceptionInInitializerError e) {
                e.printStackTrace(new java.io.PrintWriter(java.io.Writer.nullWriter()));
            }
        }
        if (args.length == 1) {
            descend(1000 * scale);
        }
    }

    static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
            return;
        }
        serve(orders, byId, orders.toArray(new Order[0]));
        few(2000 * scale);
        many(10_000_000 * scale);
        some(100_000 * scale);
        traced(2000 * scale);
        refuse(2000 * scale);
        charge();
        state = "closing";
        trade(2_000_000 * scale);
        sum += Rules.apply(1);
    }

    static void serve(List<Order> list, Map<Integer, Order> map, Order[] array) {
        for (int i = 0; i < 100; i++) {
            sum += array[i].id;
        }
    }

    static long highest() {
        long highest = 0;
        for (Order order : orders) {
            highest = Math.max(highest, order.id);
        }
        return highest;
    }

    static void few(int left) { while (left > 0) fewVisit(--left); }
    static void fewVisit(int left) { sum += left; }

    static void many(int left) { while (left > 0) manyVisit(--left); }
    static void manyVisit(int left) { sum ^= left; }

    static void some(int left) { while (left > 0) someVisit(--left); }
    static void someVisit(int left) { sum += left; }

    static void traced(int left) { while (left > 0) tracedVisit(--left); }
    static void tracedVisit(int left) { sum += left; }

    static void refuse(int left) {
        while (left > 0) {
            try {
                throw new IllegalStateException();
            } catch (IllegalStateException e) {
                left--;
            }
        }
    }

    static void charge() {
        for (Order order : orders) {
            order.total += 7;
        }
    }

    static void trade(int left) {
        Random random = new Random(1);
        while (left-- > 0) {
            sum += ("sale " + orders.get(random.nextInt(20_000)).total++).length();
        }
    }
}
