public class Hot {
    static final int STRIDE = Integer.parseInt("1");
    static long[] cells = new long[4];

    static void rarely() {}

    public static void main(String[] args) {
        long total = 0;
        double half = 0;
        String label = "total ";
        for (int i = 0; i < 6_000_000; i++) {
            total += STRIDE;
            half += 0.5;
            if (i == 3_000_000) {
                rarely();
                cells[2] = total;
            }
        }
        System.out.println(label + total + " " + (long) half);
    }
}
