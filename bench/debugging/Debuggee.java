import java.util.*;

/** What the debugging benchmarks watch. It prints a checksum, and then the seconds that its heavy call took. */
public class Debuggee {
    interface Rule { int score(String word); }

    record Length(int weight) implements Rule {
        public int score(String word) { return weight * word.length(); }
    }

    record Letter(char letter) implements Rule {
        public int score(String word) { return word.indexOf(letter) + 1; }
    }

    static class Cold {
        static int field;

        static void touch() { field++; }
    }

    record Node(Node next, Object payload) {}

    record Rare(int id) {}

    static Object kept;

    static long score(List<Rule> rules, Map<String, Integer> counts, String word) {
        long total = counts.merge(word, 1, Integer::sum);
        for (Rule rule : rules) {
            total += rule.score(word);
        }
        if (total < 0) {
            throw new IllegalStateException(); // the never-hit breakpoint
        }
        return total;
    }

    static long heavy() {
        List<Rule> rules = List.of(new Length(3), new Letter('7'), new Length(1), new Letter('w'));
        Map<String, Integer> counts = new HashMap<>();
        long total = 0;
        for (int i = 0; i < 1_000_000; i++) {
            total += score(rules, counts, "w" + i * 31 % 5000);
        }
        return total;
    }

    static long loop() {
        long total = 0;
        for (int i = 0; i < 10_000; i++) {
            total += i;
            total ^= 5;
        }
        return total;
    }

    static long fill() {
        Node[] chains = new Node[1000];
        for (int i = 0; i < 2_000_000; i++) {
            chains[i % 1000] = new Node(chains[i % 1000], i % 2000 == 0 ? new Rare(i) : null);
        }
        kept = chains;
        return filled();
    }

    static long filled() { return 0; }

    static long timed() {
        long start = System.nanoTime();
        long checksum = heavy();
        System.out.println(checksum);
        return System.nanoTime() - start;
    }

    public static void main(String[] args) {
        Cold.touch();
        switch (args[0]) {
            case "line steps", "conditions" -> System.out.println(loop());
            case "instances" -> System.out.println(fill());
            default -> System.out.println(timed() / 1e9);
        }
    }
}
