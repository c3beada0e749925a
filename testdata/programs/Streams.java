import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.stream.*;

public class Streams {
    record Sale(String city, String item, int count, double price) {}

    public static void main(String[] args) {
        String[] cities = {"Oslo", "Lima", "Pune"}, items = {"tea", "rice", "oil", "salt"};
        List<Sale> sales = IntStream.range(0, 200).mapToObj(i -> new Sale(cities[i % 3], items[i * i % 7 % 4], i % 9, i / 4.0)).toList();
        Map<String, Map<String, Integer>> counts = sales.stream()
            .collect(groupingBy(Sale::city, TreeMap::new, groupingBy(Sale::item, summingInt(Sale::count))));
        System.out.println(counts);
        System.out.println(sales.stream().collect(partitioningBy(s -> s.price() > 20, averagingDouble(Sale::price))));
        System.out.println(sales.stream().sorted(Comparator.comparing(Sale::item).thenComparing(Sale::price, Comparator.reverseOrder()))
            .skip(5).limit(2).map(Sale::toString).collect(joining("; ", "<", ">")));
        System.out.println(Stream.iterate(new long[] {0, 1}, f -> new long[] {f[1], f[0] + f[1]}).mapToLong(f -> f[0])
            .dropWhile(n -> n < 10).takeWhile(n -> n < 1e12).reduce(0, (a, b) -> a ^ b));
        System.out.println(Stream.of(cities).flatMapToInt(String::chars).distinct().sorted().boxed().toList());
        System.out.println(IntStream.range(0, 5000).parallel().filter(n -> n % 3 == 0).boxed().collect(toList()).hashCode());
        System.out.println(Stream.of(1, 2, 3).peek(System.out::print).map(n -> n * 2).filter(n -> n > 2).findFirst().map(n -> -n));
        Stream<String> used = Stream.of(items).onClose(() -> System.out.println("closed"));
        try (used) {
            used.count();
            used.count();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
