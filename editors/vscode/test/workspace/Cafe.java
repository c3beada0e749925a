import java.util.List;

public class Cafe {
    record Order(String drink, int price, int cups) {}

    static int served;

    static int bill(Order order) {
        int price = order.price();
        int cups = order.cups();
        int total = price * cups;
        served += cups;
        return total;
    }

    public static void main(String[] args) {
        var orders = List.of(new Order("tea", 20, 3));
        for (Order order : orders) {
            System.out.println("To pay: " + bill(order));
        }
    }
}
