import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;

public class Strings {
    static void print(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    public static void main(String[] args) {
        String[] samples = {"", "plain text, long enough to fill a vector or two", "Straße café ÿ", "Ελληνικά ΟΔΟΣ", "a😀b\0c", " \t pad \u2003"};
        for (String s : samples) {
            print(s.length(), s.hashCode(), s.toUpperCase(Locale.ROOT), s.toLowerCase(Locale.ROOT), s.strip(), s.trim().length(),
                s.indexOf('a'), s.lastIndexOf("o"), s.indexOf(0x1F600), s.indexOf("or tw"), s.codePointCount(0, s.length()),
                new StringBuilder(s).reverse(), s.replace('a', 'Ω'), s.replace("t", "--"), s.repeat(2).length());
            for (var charset : Arrays.asList(StandardCharsets.UTF_8, StandardCharsets.UTF_16, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
                byte[] bytes = s.getBytes(charset);
                print(bytes.length, Arrays.hashCode(bytes), new String(bytes, charset).equals(s));
            }
            for (String other : samples) {
                print(s.compareTo(other), s.compareToIgnoreCase(other), s.contains(other), s.concat(other).hashCode());
            }
        }
        String built = new StringBuilder("in").append("terned").toString();
        print(built.intern() == built, "plain" == "pl" + "ain", new String("Ω").intern() == "Ω", "\ud800".getBytes(StandardCharsets.UTF_8)[0]);
        print(new String(new byte[] {(byte) 0xC3, 0x28, (byte) 0xE2, (byte) 0x82}, StandardCharsets.UTF_8));
        StringBuilder edited = new StringBuilder("abcdef").insert(2, 'Ж').deleteCharAt(0).replace(3, 5, "12.5").append(0.1f);
        edited.setCharAt(1, '_');
        print(edited, String.join("|", "a,b,,c,,".split(",")), """
            text
              block\tend""".lines().count(), Character.getType('٣'), Character.digit('٣', 10), Integer.parseInt("-zz", 36));
        try {
            "abc".substring(2, 1);
        } catch (StringIndexOutOfBoundsException e) {
            print(e);
        }
    }
}
