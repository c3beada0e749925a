import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.*;

public class Values {
    static int calls;
    private final String secret = "hidden".strip();

    static class Sneaky {
        int asked;
        @Override public String toString() { calls++; return "asked " + ++asked + " times"; }
    }

    static class Endless {
        int id = 1;
        @Override public String toString() { while (true) { calls++; } }
    }

    static class Noisy {
        int id = 2;
        @Override public String toString() { System.out.println("noise"); return "noisy"; }
    }

    static class Lazy {
        static int value = ++calls;
    }

    class Inner {
        void run(int captured) {
            new Runnable() {
                @Override public void run() {
                    calls += captured * secret.length() * 0;
                }
            }.run();
        }
    }

    public static void main(String[] args) {
        double[] doubles = {0.1, 1e7, 9999999, 1e-3, 1e-4, -0.0, Double.MIN_VALUE, Double.MAX_VALUE, 0 / 0.0, -1 / 0.0};
        float[] floats = {0.1f, 1e10f, Float.MIN_VALUE, Float.MAX_VALUE};
        String hostile = "bell\007 escape\033[2J \"quoted\" \\ caf\u00e9 \ud83d\ude00 \ud800";
        char newline = '\n';
        List<Object> cycle = new ArrayList<>(List.of(1L, 'c', Thread.State.NEW));
        cycle.add(cycle);
        Object lists = List.of(new LinkedList<>(List.of(1, 2)), new ArrayDeque<>(List.of(3)), new Vector<>(List.of(4)), Arrays.asList(5, null), List.of());
        Object sets = List.of(new HashSet<>(List.of(1, 17)), new TreeSet<>(List.of("b", "a")), Set.of(1), EnumSet.of(TimeUnit.DAYS), Collections.singleton(0));
        Object maps = List.of(new HashMap<>(Map.of(1, "x")), new ConcurrentHashMap<>(Map.of(2, 3)), Collections.unmodifiableMap(new TreeMap<>(Map.of(9, 0, 8, 1))));
        Object library = List.of(new BigDecimal("1.50"), LocalDate.of(2020, 2, 29), Optional.of("o"), new StringBuilder("sb"), String.class);
        Throwable failure = new RuntimeException("outer", new java.io.IOException("inner"));
        Object sneaky = new Sneaky(), endless = new Endless(), noisy = new Noisy();
        int[] many = new int[1_000_000];
        new Values().new Inner().run(5);
        System.out.println("calls: " + calls);
    }

    record Plain(String name) {}

    record Worded(int id) {
        @Override public String toString() { return "number " + id; }
    }

    enum Sign { PLUS { } }
}
