import java.util.*;

/** What the debugging benchmarks watch. It prints a checksum, and then the seconds that its heavy call took, if it makes that. */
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

    static class Unthrown extends RuntimeException {}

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

    static long batch() {
        List<Rule> rules = List.of(new Length(3), new Letter('7'), new Length(1), new Letter('w'));
        Map<String, Integer> counts = new HashMap<>();
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += score(rules, counts, "w" + i * 31 % 5000);
        }
        return total;
    }

    /** Returns the seconds for 500 batches, warm-up included. It works for 3 s, since a slowed machine would need many minutes. */
    static double heavy() {
        long start = System.nanoTime(), checksum = batch(), batches = 1;
        for (; System.nanoTime() - start < 3e9; batches++) {
            if (batch() != checksum) throw new IllegalStateException("another checksum");
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.println(checksum);
        return seconds * 500 / batches;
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

    static void timed() {
        double seconds = heavy();
        System.out.println(seconds);
    }

    public static void main(String[] args) {
        Cold.touch();
        kept = new Unthrown();
        switch (args[0]) {
            case "line steps", "conditions", "round trips" -> System.out.println(loop());
            case "instances" -> System.out.println(fill());
            case "launch" -> {}
            default -> timed();
        }
    }
}
