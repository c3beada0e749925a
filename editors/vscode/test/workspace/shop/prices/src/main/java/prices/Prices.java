package prices;

public class Prices {
    public static int tea() {
        return 20;
    }
}
