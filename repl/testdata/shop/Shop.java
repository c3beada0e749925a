import java.util.*;

public class Shop {
    enum Size { SMALL, LARGE }

    record Item(String name, int price, Size size) {}

    static class Order {
        final List<Item> items = new ArrayList<>();
        String customer;
        int total;
        Order next;

        Order(String customer) { this.customer = customer; }

        void add(Item item) {
            items.add(item);
            total += item.price();
        }
    }

    static final Map<String, Order> ORDERS = new LinkedHashMap<>();
    static int sold;

    static int twice(int n) {
        return 2 * n;
    }

    static int discount(int total, int percent) {
        int off = total * percent / 100;
        return total - off;
    }

    static int parse(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalStateException("bad quantity", e);
        }
    }

    public static void main(String[] args) {
        Order ann = new Order("Ann"), bob = new Order("Bob");
        ORDERS.put("ann", ann);
        int[] counts = new int[3];
        for (int i = 0; i < 6; i++) {
            (i % 2 == 0 ? ann : bob).add(new Item("tea " + i, 10 * i, Size.values()[i % 2]));
            counts[i % 3]++;
            sold++;
        }
        int due = discount(twice(ann.total), 25);
        int cheap = ann.items.stream().filter(item -> item.price() < due).mapToInt(item -> item.price()).sum();
        System.out.println("due " + due + ", cheap " + cheap);
        if (args.length > 0) {
            parse(args[0]);
        }
    }
}
