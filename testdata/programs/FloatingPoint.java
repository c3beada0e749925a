public class FloatingPoint {
    static final double[] CORNERS = {0.0, -0.0, 1, -1.5, 0.1, 3, 1e30, Float.MIN_VALUE, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};

    static void print(StringBuilder line, double... values) {
        for (double value : values) {
            line.append(Long.toHexString(Double.doubleToLongBits(value))).append(' ');
        }
    }

    static void print(StringBuilder line, boolean... values) {
        for (boolean value : values) {
            line.append(value ? 'T' : 'f');
        }
    }

    public static void main(String[] args) {
        for (double a : CORNERS) {
            for (double b : CORNERS) {
                StringBuilder line = new StringBuilder();
                float x = (float) a, y = (float) b;
                print(line, a + b, a - b, a * b, a / b, a % b, -a, Math.min(a, b), Math.max(a, b));
                print(line, x + y, x - y, x * y, x / y, x % y, -x, Math.min(x, y), Math.max(x, y));
                print(line, a < b, a <= b, a == b, a != b, a > b, a >= b, !(a < b), !(a > b), !(a <= b), !(a >= b));
                print(line, x < y, x <= y, x == y, x != y, x > y, x >= y, !(x < y), !(x > y), !(x <= y), !(x >= y));
                System.out.println(line.append(Double.compare(a, b)));
            }
            System.out.println(a + " " + (float) a + " " + Double.toHexString(a) + " " + Double.hashCode(a));
        }
        System.out.println(Integer.toHexString(Float.floatToRawIntBits(Float.intBitsToFloat(0x7fc12345))));
        System.out.println(Double.parseDouble("2.2250738585072012e-308") + " " + Float.parseFloat("1.17549435E-38"));
    }
}
