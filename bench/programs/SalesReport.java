import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.stream.IntStream;

/** Summarises orders: streams, collectors and lambdas. */
public class SalesReport {
    record Line(String product, int quantity, long cents) {}

    record Order(int id, String customer, String region, List<Line> lines) {
        long total() {
            return lines.stream().mapToLong(line -> line.quantity() * line.cents()).sum();
        }
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        List<String> regions = List.of("north", "south", "east", "west");
        List<Order> orders = IntStream.range(0, 10_000).mapToObj(id -> new Order(id, "customer" + random.nextInt(800), regions.get(id % 4),
            IntStream.rangeClosed(0, id % 5).mapToObj(i -> new Line("product" + random.nextInt(200), 1 + random.nextInt(9), random.nextInt(5000)))
                .toList())).toList();
        long checksum = 0;
        for (int round = 0; round < 150; round++) {
            long threshold = round * 100L;
            Map<String, Long> byRegion = orders.stream().filter(o -> o.total() > threshold).collect(groupingBy(Order::region, summingLong(Order::total)));
            String bestSellers = orders.stream().flatMap(o -> o.lines().stream()).collect(toMap(Line::product, Line::quantity, Integer::sum))
                .entrySet().stream().sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(10).map(Map.Entry::getKey).collect(joining(","));
            long customers = orders.stream().filter(o -> o.lines().stream().anyMatch(l -> l.cents() > threshold / 4)).map(Order::customer).distinct().count();
            int largest = orders.stream().skip(round).max(Comparator.comparingLong(Order::total)).map(Order::id).orElse(-1);
            checksum = checksum * 31 + byRegion.hashCode() + bestSellers.hashCode() + customers + largest;
        }
        System.out.println(checksum);
    }
}
