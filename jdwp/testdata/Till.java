public class Till {
    static int total(int price, int cups) {
        int total = price * cups;
        return total;
    }

    public static void main(String[] args) {
        int cups = 3;
        int total = total(20, cups);
        System.out.println("total " + total);
    }
}
