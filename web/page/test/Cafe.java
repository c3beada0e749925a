import java.util.List;

public class Cafe {
    record Order(String drink, int price, int cups) {}

    static long bill(List<Order> orders) {
        long total = 0;
        for (Order order : orders) {
            int cost = order.price() * order.cups();
            if (order.cups() > 2) {
                cost -= cost / 10; // a round is cheaper
            }
            total += cost;
        }
        return total;
    }

    public static void main(String[] args) {
        var orders = List.of(new Order("tea", 20, 3), new Order("mocha", 45, 1));
        long takings = 0;
        for (int day = 0; day < 200_000; day++) {
            takings += bill(orders);
        }
        System.out.println("Takings: " + takings);
        System.out.println("Today: " + bill(orders));
    }
}
