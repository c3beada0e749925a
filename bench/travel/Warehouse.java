import java.util.*;

/** Keeps about 500 MB alive, and goes on changing some of it for the seconds that its argument gives. */
public class Warehouse {
    static class Item {
        long sold;
        String label;
        final int[] history = new int[48];
    }

    static class Manager {
        int shifts;
    }

    static final Manager manager = new Manager();

    static long sell(List<Item> items, Random random, int from) {
        long total = 0;
        for (int i = 0; i < 1000; i++) {
            Item item = items.get(from + random.nextInt(20_000));
            item.label = "sale " + ++item.sold;
            total += item.history[i % 48] += item.label.length();
        }
        return total;
    }

    static void close(long total) {
        System.out.println(total != 0);
    }

    public static void main(String[] args) {
        List<Item> items = new ArrayList<>();
        for (int i = 0; i < 2_200_000; i++) {
            items.add(new Item());
        }
        Random random = new Random(1);
        long start = System.nanoTime(), length = Long.parseLong(args[0]) * 1_000_000_000, total = 0;
        for (long spent = 0; spent < length; spent = System.nanoTime() - start) {
            if (manager.shifts == 0 && spent > length * 5 / 6) {
                manager.shifts++;
            }
            total += sell(items, random, (int) (spent * 2_000_000.0 / length));
        }
        close(total);
    }
}
