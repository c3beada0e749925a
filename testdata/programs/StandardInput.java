// stdin: 3 apples 2.5
// stdin: naïve Ω
// stdin: last
import java.util.Locale;
import java.util.Scanner;

public class StandardInput {
    public static void main(String[] args) throws Exception {
        System.out.println((char) System.in.read());
        Scanner scanner = new Scanner(System.in, "UTF-8").useLocale(Locale.ROOT);
        System.out.println(scanner.next() + " " + scanner.nextDouble() * 2);
        while (scanner.hasNextLine()) {
            System.err.println("[" + scanner.nextLine() + "]");
        }
        System.out.println(System.in.read());
    }
}
