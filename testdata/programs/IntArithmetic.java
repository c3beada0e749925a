public class IntArithmetic {
    static final int[] CORNERS = {0, 1, -1, 2, -2, 7, -7, 31, 32, 33, 255, 65536, 46341, Integer.MAX_VALUE, Integer.MIN_VALUE};

    static String divide(int a, int b) {
        try {
            return a / b + " " + a % b;
        } catch (ArithmeticException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) {
        for (int a : CORNERS) {
            for (int b : CORNERS) {
                int[] results = {a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b};
                int order = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (a != b ? 8 : 0) | (a > b ? 16 : 0) | (a >= b ? 32 : 0);
                System.out.println(java.util.Arrays.toString(results) + " " + divide(a, b) + " " + order);
            }
            int[] byConstants = {-a, ~a, a / -1, a % -1, a / 1, a / 2, a % 2, a / 7, a % 7, a / -8, a % -8, a / 1000,
                a / Integer.MIN_VALUE, a % Integer.MIN_VALUE, a * 9, a * -3, a << 33, a >> -1, a >>> 32, 5 - a, 1 << a};
            int sign = (a < 0 ? 1 : 0) | (a <= 0 ? 2 : 0) | (a == 0 ? 4 : 0) | (a != 0 ? 8 : 0) | (a > 0 ? 16 : 0) | (a >= 0 ? 32 : 0);
            int stepped = a;
            stepped += 127;
            stepped -= 128;
            stepped += 32767;
            stepped -= 32768;
            System.out.println(java.util.Arrays.toString(byConstants) + " " + sign + " " + stepped++ + " " + --stepped);
        }
    }
}
