import java.util.*;

public class Debuggee {
    static long spin(int count, int never) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += i ^ never; // the conditional breakpoint is here
        }
        return sum;
    }

    static int descend(int depth, List<Integer> huge, List<String> words) {
        return depth == 0 ? bottom(huge, words) : descend(depth - 1, huge, words) + 1;
    }

    static int bottom(List<Integer> huge, List<String> words) {
        return huge.size() + words.size();
    }

    public static void main(String[] args) {
        if (args.length > 0) {
            descend(10_000, new ArrayList<>(Collections.nCopies(10_000_000, 7)), List.of("a stream of some words".split(" ")));
            return;
        }
        long start = System.nanoTime(), checks = 0;
        for (int count = 100; System.nanoTime() - start < 2e9; count = Math.min(count + count / 4, 1 << 24)) {
            spin(count, -1);
            checks += count;
        }
        System.out.println("rate " + (long) (checks * 1e9 / (System.nanoTime() - start)));
    }
}
