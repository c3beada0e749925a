import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.MessageFormat;
import java.util.HexFormat;
import java.util.IllegalFormatException;
import java.util.Locale;

public class Formatting {
    public static void main(String[] args) {
        Locale.setDefault(Locale.US);
        System.out.printf("%d|%5d|%-5d|%05d|%,d|%+d|%(d%n", 1, 22, 33, -44, 1234567890123L, 5, -6);
        System.out.printf("%x|%X|%#o|%08x|%c|%b|%h|%%%n", -1, (byte) -1, 8, 48879L, 0x1F600, null, "hi");
        System.out.printf("%f|%.0f|%10.3f|%e|%g|%a|%,.2f%n", Math.PI, 2.5, -1.0005, 12345.678, 0.00001234, 1.0, 1e9);
        System.out.printf("%s|%S|%-6s|%.2s|%2$s %<s|%f%n", null, "up", "pad", "cut", Double.NaN);
        for (String bad : new String[] {"%d", "%q", "%s %s", "%-s"}) {
            try {
                System.out.println(String.format(bad, "text"));
            } catch (IllegalFormatException e) {
                System.out.println(e);
            }
        }
        System.out.println(new DecimalFormat("#,##0.0#;(#)", DecimalFormatSymbols.getInstance(Locale.US)).format(-12345.675));
        System.out.println(MessageFormat.format("{0} has {1,choice,0#no files|1#a file|1<{1} files}", "Disk", 1200));
        System.out.println(HexFormat.ofDelimiter(":").formatHex(new byte[] {1, -2, 3}));
    }
}
