package shop;

import java.util.ResourceBundle;

public class Prices {
    public static int of(String item, int count) {
        return count * Integer.parseInt(ResourceBundle.getBundle("prices").getString(item));
    }
}
