package shop;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

public class Till {
    static int sales;
    final String owner = "Zoë";
    int balance;

    record Item(String name, int price) {}

    static int total(int price, int cups) {
        int total = price * cups; // multiply
        return total; // return
    }

    static int tip() {
        return 2; // tip
    }

    void take(int amount) {
        balance += amount; // take
        sales++;
    }

    static void refund() {
        try {
            Integer.parseInt("all");
        } catch (NumberFormatException e) {
            throw new IllegalStateException("no refunds", e); // refuse
        }
    }

    public static void main(String[] args) {
        Till till = new Till(); // first
        Till spare = new Till();
        int[] coins = {1, 2, 5};
        List<Item> menu = List.of(new Item("tea", 20), new Item("cake", 35));
        Map<String, Integer> stock = new TreeMap<>(Map.of("tea", 4, "cake", 1));
        int due = total(20, 3) + tip(); // due
        System.out.println("due " + due); // print
        for (int i = 0; i < 5; i++) {
            System.out.println("round " + i); // round
        }
        spare.take(1);
        till.take(due);
        coins[0] = 10;
        coins[1] = 20; // coin
        due = 0; // paid
        menu.forEach(item -> stock.remove(item.name())); // lambda
        if (args.length > 0) {
            refund();
        }
    }
}
