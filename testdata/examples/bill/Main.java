public class Main {
    public static void main(String[] args) {
        int price = 20;
        int cups = 3;
        int total = price * cups;
        System.out.println(cups + " cups at " + price + " each: " + total);
    }
}
