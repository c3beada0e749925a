package till;

import prices.Prices;

public class Till {
    public static void main(String[] args) throws InterruptedException {
        while (true) {
            int price = Prices.tea();
            Thread.sleep(price);
        }
    }
}
