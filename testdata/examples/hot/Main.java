public class Main {
    static int steps(long n) {
        int count = 0;
        while (n != 1) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            count++;
        }
        return count;
    }

    public static void main(String[] args) {
        int best = 1;
        int longest = 0;
        for (int start = 1; start <= 100_000; start++) {
            int length = steps(start);
            if (length > longest) {
                best = start;
                longest = length;
            }
        }
        System.out.println("Longest Collatz chain: " + longest + " steps, from " + best);
    }
}
