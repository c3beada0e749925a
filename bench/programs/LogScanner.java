import java.util.*;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Formats a server log and picks it apart: String.format and regular expressions. */
public class LogScanner {
    static final Pattern ENTRY = Pattern.compile("^(\\d+(?:\\.\\d+){3}) \\[([^]]+)] \"(GET|POST|PUT) (\\S+)\" (\\d{3}) (\\d+)ms (.*)$");
    static final Pattern ADDRESS = Pattern.compile("[\\w.]+@\\w+\\.(?:org|com)"), NUMBER = Pattern.compile("/\\d+");

    public static void main(String[] args) {
        Random random = new Random(7);
        String[] verbs = {"GET", "GET", "POST", "PUT"}, areas = {"users", "orders", "carts", "search"};
        List<String> log = new ArrayList<>();
        for (int i = 0; i < 30_000; i++) {
            log.add(String.format(Locale.ROOT, "192.0.2.%d [%02d:%02d:%02d] \"%s /%s/%d/items\" %d %dms sent for user.%x@example.org today",
                random.nextInt(256), i / 3600, i / 60 % 60, i % 60, verbs[random.nextInt(4)], areas[random.nextInt(4)], random.nextInt(9999),
                random.nextInt(9) == 0 ? 500 : 200, random.nextInt(900), random.nextInt(4096)));
        }
        Map<String, Long> timeByRoute = new TreeMap<>();
        long checksum = 0;
        for (int round = 0; round < 15; round++) {
            for (String line : log) {
                Matcher entry = ENTRY.matcher(line);
                if (entry.matches()) {
                    String route = entry.group(3) + " " + NUMBER.matcher(entry.group(4)).replaceAll("/:id");
                    timeByRoute.merge(route, Long.parseLong(entry.group(6)), Long::sum);
                    checksum += ADDRESS.matcher(entry.group(7)).replaceAll("<hidden>").length();
                }
            }
        }
        System.out.println(checksum + " " + timeByRoute.hashCode());
    }
}
