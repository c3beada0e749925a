public class Conversions {
    static byte smallByte;
    static short smallShort;
    static char smallChar;

    static byte narrow(int value) {
        return (byte) value;
    }

    public static void main(String[] args) {
        double[] doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, 0.999, -0.999, 2147483647.5,
            2147483648.0, -2147483648.9, -2147483649.0, 9.223372036854775807e18, -9.3e18, 1e-46, 3.5e38, 16777217, 300.7};
        for (double d : doubles) {
            float f = (float) d;
            System.out.println(f + " " + (int) d + " " + (long) d + " " + (int) f + " " + (long) f + " " + (double) f
                + " " + (byte) d + " " + (short) d + " " + (int) (char) d);
        }
        long[] longs = {0, -1, 127, 128, 255, 32768, 65535, 16777217, 0x80000000L, 0x20000020000001L, (1L << 53) + 1,
            Long.MAX_VALUE, Long.MIN_VALUE};
        for (long l : longs) {
            int i = (int) l;
            smallByte += i;
            smallShort -= l;
            smallChar *= 3.5;
            smallChar += i;
            smallByte >>>= 1;
            System.out.println(i + " " + (long) i + " " + (float) l + " " + (double) l + " " + (float) i + " " + (double) i
                + " " + narrow(i) + " " + (short) i + " " + (int) (char) i + " " + smallByte + " " + smallShort + " " + (int) smallChar);
        }
        Integer boxed = 127, same = 127;
        Object promoted = args.length == 0 ? boxed : Double.valueOf(2);
        System.out.println((boxed == same) + " " + promoted + " " + Long.valueOf(1).equals(1) + " " + (char) ('a' + 1));
    }
}
