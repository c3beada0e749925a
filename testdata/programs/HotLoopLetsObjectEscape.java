public class HotLoopLetsObjectEscape {
    static final class Point {
        long x;
        double y;
        Point partner;

        Point(long x, double y) {
            this.x = x;
            this.y = y;
        }
    }

    static Point escaped;
    static boolean heldOnEscape;

    static long step(int i) {
        Point a = new Point(i, i / 2.0), b = new Point(-i, 1);
        int[] pair = {i, i + 1};
        a.partner = b;
        b.partner = a;
        synchronized (a) {
            a.x += pair[1];
            if (i == 99_990) {
                escaped = b;
                heldOnEscape = Thread.holdsLock(b.partner);
                System.gc();
            }
            b.y += a.y;
        }
        return a.x + (long) b.y + pair[i & 1];
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 100_000; i++) {
            total += step(i);
        }
        System.out.println(total + " " + escaped.y + " " + escaped.partner.x + " " + (escaped.partner.partner == escaped));
        System.out.println(heldOnEscape + " " + Thread.holdsLock(escaped.partner));
    }
}
