import java.util.function.LongSupplier;

public class MathFunctions {
    static void exact(LongSupplier operation) {
        try {
            System.out.println(operation.getAsLong());
        } catch (ArithmeticException e) {
            System.out.println(e);
        }
    }

    static void print(Object... values) {
        System.out.println(java.util.Arrays.toString(values));
    }

    public static void main(String[] args) {
        for (double x : new double[] {0, -0.0, 0.5, -0.75, 1, 2.5, -3.5, 100, 1e-9, 1e22, Double.NaN, Double.NEGATIVE_INFINITY}) {
            print(StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.asin(x), StrictMath.acos(x), StrictMath.atan(x));
            print(StrictMath.exp(x), StrictMath.log(x), StrictMath.log10(x), StrictMath.expm1(x), StrictMath.log1p(x), StrictMath.cbrt(x));
            print(StrictMath.sinh(x), StrictMath.cosh(x), StrictMath.tanh(x), StrictMath.atan2(x, -2), StrictMath.pow(x, 1.5),
                StrictMath.hypot(x, 3), StrictMath.IEEEremainder(x, 0.3));
            print(Math.sqrt(x), Math.abs(x), Math.floor(x), Math.ceil(x), Math.rint(x), Math.round(x), Math.round((float) x),
                Math.signum(x), Math.ulp(x), Math.copySign(2, x), Math.fma(x, x, -0.25), Math.nextUp(x), Math.scalb(x, -1030));
            // These may differ by a unit in the last place between machines.
            print((float) Math.sin(x), (float) Math.cos(x), (float) Math.exp(x), (float) Math.log(x), (float) Math.pow(x, 3));
        }
        for (long l : new long[] {0, 1, -1, 0x00F0_0000_0000_0100L, 0x1234_5678_9ABC_DEF0L, Long.MIN_VALUE}) {
            int i = (int) (l ^ l >> 36);
            print(Long.bitCount(l), Long.numberOfLeadingZeros(l), Long.numberOfTrailingZeros(l), Long.reverse(l), Long.reverseBytes(l),
                Long.rotateLeft(l, 7), Math.multiplyHigh(l, -77), Long.divideUnsigned(l, 9), Long.toUnsignedString(l), Math.abs(l));
            print(Integer.bitCount(i), Integer.numberOfLeadingZeros(i), Integer.numberOfTrailingZeros(i), Integer.reverseBytes(i),
                Integer.highestOneBit(i), Math.floorMod(i, -7), Math.floorDiv(i, 7), Short.reverseBytes((short) i));
            exact(() -> Math.multiplyExact(l, 16));
            exact(() -> Math.addExact(i, Integer.MAX_VALUE));
            exact(() -> Math.negateExact(l));
            exact(() -> Math.toIntExact(l));
        }
        java.util.Random random = new java.util.Random(42);
        print(random.nextInt(), random.nextLong(), random.nextDouble(), random.nextGaussian());
    }
}
