import java.util.*;

/** Matches buy and sell orders: tree maps, deques, enums and small objects. */
public class OrderBook {
    enum Side { BUY, SELL }

    static final class Order {
        final long id;
        final Side side;
        final int price;
        int quantity;

        Order(long id, Side side, int price, int quantity) {
            this.id = id;
            this.side = side;
            this.price = price;
            this.quantity = quantity;
        }
    }

    private final NavigableMap<Integer, Deque<Order>> bids = new TreeMap<>(Comparator.reverseOrder()), asks = new TreeMap<>();
    private final Map<Long, Order> open = new HashMap<>();
    private long turnover;

    private NavigableMap<Integer, Deque<Order>> levels(Side side) {
        return side == Side.BUY ? bids : asks;
    }

    void submit(Order order) {
        NavigableMap<Integer, Deque<Order>> opposite = levels(order.side == Side.BUY ? Side.SELL : Side.BUY);
        while (order.quantity > 0 && !opposite.isEmpty()) {
            Order best = opposite.firstEntry().getValue().peekFirst();
            if (order.side == Side.BUY ? best.price > order.price : best.price < order.price) {
                break;
            }
            int traded = Math.min(order.quantity, best.quantity);
            turnover += (long) traded * best.price;
            order.quantity -= traded;
            best.quantity -= traded;
            if (best.quantity == 0) {
                cancel(best.id);
            }
        }
        if (order.quantity > 0) {
            levels(order.side).computeIfAbsent(order.price, p -> new ArrayDeque<>()).addLast(order);
            open.put(order.id, order);
        }
    }

    void cancel(long id) {
        Order order = open.remove(id);
        if (order != null) {
            Deque<Order> level = levels(order.side).get(order.price);
            level.remove(order);
            if (level.isEmpty()) {
                levels(order.side).remove(order.price);
            }
        }
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(2);
        OrderBook book = new OrderBook();
        for (long id = 0; id < 5_000_000; id++) {
            book.submit(new Order(id, random.nextBoolean() ? Side.BUY : Side.SELL, 10_000 + random.nextInt(400), 1 + random.nextInt(100)));
            book.cancel(id - 3000);
        }
        System.out.println(book.turnover + " " + book.open.size());
    }
}
