package java.lang;

/**
 * What Math calls in place of the methods of StrictMath with the same names. Run {@code go generate ./vm/rt} after a change.
 *
 * <p>On x86-64 HotSpot's results for these are nearly always the correctly rounded ones, and so differ from StrictMath's
 * in the last place. Programs print such values, so these aim at the same results. Each looks up a nearby argument in a
 * table and adds a short series, carrying about 68 bits in pairs of doubles. They are Java so that compiled code can
 * call them as it calls anything else.
 */
final class VMMath {
    private VMMath() {}

    /** Entries of a table to one unit of its argument. */
    private static final int STEPS = 128;

    /** For each i/STEPS: 2 to that power, as a pair. */
    private static final double[] POWERS = powersOfTwo(STEPS);
    /** Its reciprocal r, rounded, then -log(r) as a pair. */
    private static final double[] LOGARITHMS = logarithms(STEPS);
    /** Its sine and its cosine, as pairs. */
    private static final double[] SINES = sines(STEPS);

    private static final double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33; // small multiples of the first are exact
    private static final long FRACTION = (1L << 52) - 1;

    /** What rounding lost of {@code sum}, which is a + b. */
    private static double lostOfSum(double a, double b, double sum) {
        double fromB = sum - a;
        return (a - (sum - fromB)) + (b - fromB);
    }

    /** The rounded sum of a pair whose first is the larger, or else what that loses. */
    private static double part(double high, double low, boolean lost) {
        double sum = high + low;
        return lost ? low - (sum - high) : sum;
    }

    private static double divide(double high, double low, double byHigh, double byLow) {
        double quotient = high / byHigh;
        return quotient + (Math.fma(-quotient, byHigh, high) + low - quotient * byLow) / byHigh;
    }

    /** Two terms of a series in r, and the rest of it. */
    private static double terms(double constant, double linear, double r, double square, double rest) {
        return Math.fma(square, rest, Math.fma(r, linear, constant));
    }

    private static double twoTo(int k) {
        return Double.longBitsToDouble((long) (k + Double.MAX_EXPONENT) << 52);
    }

    private static boolean isPositiveAndFinite(double x) {
        return x > 0 && x <= Double.MAX_VALUE;
    }

    static double exp(double x) {
        return Math.abs(x) < 750 ? exp(x, 0, false) : StrictMath.exp(x);
    }

    private static double exp(double high, double low, boolean lost) {
        double n = Math.rint(high * (STEPS / (LN2_HIGH + LN2_LOW)));
        double coarse = high - n * (LN2_HIGH / STEPS), fine = low - n * (LN2_LOW / STEPS);
        double r = coarse + fine, square = r * r;
        double rest = lostOfSum(coarse, fine, r) + square * terms(1.0 / 2, 1.0 / 6, r, square, terms(1.0 / 24, 1.0 / 120, r, square, 1.0 / 720));
        int step = (int) n, i = 2 * (step & (STEPS - 1)), k = step >> 7;
        double power = POWERS[i], linear = power * r, sum = power + linear;
        rest = (linear - (sum - power)) + (Math.fma(power, r, -linear) + POWERS[i + 1] * (1 + r) + power * rest);
        return k > Double.MIN_EXPONENT && k <= Double.MAX_EXPONENT ? part(sum, rest, lost) * twoTo(k) : scaleToAnEdge(sum, rest, k);
    }

    /** Rounds just once, even where the result is subnormal. */
    private static double scaleToAnEdge(double high, double low, int k) {
        if (k > 0) {
            return (high + low) * twoTo(k / 2) * twoTo(k - k / 2);
        }
        double scale = twoTo(k - Double.MIN_EXPONENT), scaled = high * scale;
        double bias = scaled < 1 ? 1 : 0, sum = bias + scaled; // the last place of 1 is that of a subnormal
        return (sum + (lostOfSum(bias, scaled, sum) + low * scale) - bias) * Double.MIN_NORMAL;
    }

    static double log(double x) {
        return isPositiveAndFinite(x) ? logTimes(x, 1, 0, false) : StrictMath.log(x);
    }

    static double log10(double x) {
        return isPositiveAndFinite(x) ? logTimes(x, 0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57, false) : StrictMath.log10(x);
    }

    static double pow(double x, double y) {
        if (y == 2) {
            return x * x;
        }
        if (!isPositiveAndFinite(Math.abs(x)) || !(Math.abs(y) < 0x1p64) || x < 0 && y != Math.rint(y)) {
            return StrictMath.pow(x, y); // zero, one, infinite or not a number
        }
        double power = logTimes(Math.abs(x), y, 0, true);
        return x < 0 && y / 2 != Math.rint(y / 2) ? -power : power;
    }

    /** The product of log(x) and a pair, or the exponential of that. */
    private static double logTimes(double x, double byHigh, double byLow, boolean exponential) {
        int shift = 0;
        if (x < Double.MIN_NORMAL) {
            x *= twoTo(shift = 54);
        }
        long bits = Double.doubleToRawLongBits(x);
        long least = Double.doubleToRawLongBits(0.75), above = bits - least;
        double k = (int) (above >> 52) - shift, m = Double.longBitsToDouble(least + (above & FRACTION));

        int i = 3 * (int) (m * STEPS + 0.5);
        double ratio = m * LOGARITHMS[i], r = ratio - 1, square = r * r;
        double rest = Math.fma(m, LOGARITHMS[i], -ratio) * (1 - r + square) - Math.fma(r, r, -square) / 2
                + r * square * terms(1.0 / 3, -1.0 / 4, r, square, terms(1.0 / 5, -1.0 / 6, r, square, terms(1.0 / 7, -1.0 / 8, r, square, 1.0 / 9)));
        double near = r - square / 2, whole = k * LN2_HIGH, far = whole + LOGARITHMS[i + 1], sum = far + near;
        rest += ((r - near) - square / 2) + (LOGARITHMS[i + 1] - (far - whole)) + lostOfSum(far, near, sum) + (k * LN2_LOW + LOGARITHMS[i + 2]);
        if (byHigh == 1 && !exponential) {
            return sum + rest;
        }
        double high = sum + rest, product = high * byHigh;
        double low = Math.fma(high, byHigh, -product) + (rest - (high - sum)) * byHigh + high * byLow;
        if (!exponential) {
            return product + low;
        }
        return Math.abs(product) < 750 ? exp(product, low, false) : StrictMath.exp(product);
    }

    static double sin(double x) {
        return isPositiveAndFinite(Math.abs(x)) ? sin(x, 0, false) : StrictMath.sin(x);
    }

    static double cos(double x) {
        return isPositiveAndFinite(Math.abs(x)) ? sin(x, 1, false) : StrictMath.cos(x);
    }

    static double tan(double x) {
        return isPositiveAndFinite(Math.abs(x)) ? divide(sin(x, 0, false), sin(x, 0, true), sin(x, 1, false), sin(x, 1, true)) : StrictMath.tan(x);
    }

    /** The sine of x plus a number of quarter turns. */
    private static double sin(double x, int quarters, boolean lost) {
        double y, tail;
        if (Math.abs(x) < 0x1p42) {
            final double first = 0x1.921fb54442d18p0, second = 0x1.1a62633145c07p-54, third = -0x1.f1976b7ed8fbcp-110; // of a quarter turn
            double n = Math.rint(x * (1 / first)), coarse = Math.fma(-n, first, x), fine = -n * second;
            y = coarse + fine;
            tail = lostOfSum(coarse, fine, y) + (Math.fma(-n, second, -fine) - n * third);
            quarters += (int) (long) n;
        } else {
            double[] reduced = reduce(x);
            y = reduced[1];
            tail = reduced[2];
            quarters += (int) reduced[0];
        }
        double step = Math.rint(y * STEPS), r = y - step * (1.0 / STEPS), square = r * r;
        int i = 4 * (int) Math.abs(step), odd = (quarters & 1) * 2;
        // The table has no negative angles, and a quarter turn swaps sine and cosine.
        double sign = step < 0 ? -1 : 1, valueSign = odd == 0 ? sign : 1, slopeSign = odd == 0 ? 1 : -sign;
        double value = valueSign * SINES[i + odd], slope = slopeSign * SINES[i + 2 - odd];
        double sinRest = tail - r * square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040)));
        double cosRest = -r * tail - square * (1.0 / 2 - square * (1.0 / 24 - square * (1.0 / 720)));
        double linear = slope * r, sum = value + linear;
        double rest = (linear - (sum - value)) + (Math.fma(slope, r, -linear) + valueSign * SINES[i + odd + 1]
                + slopeSign * SINES[i + 3 - odd] * r + slope * sinRest + value * cosRest);
        return (1 - (quarters & 2)) * part(sum, rest, lost);
    }

    static double tanh(double x) {
        double square = x * x;
        if (x == 0 || !(Math.abs(x) < 22)) {
            return StrictMath.tanh(x);
        }
        if (Math.abs(x) < 0x1p-7) {
            return x - x * square * (1.0 / 3 - square * (2.0 / 15 - square * (17.0 / 315 - square * (62.0 / 2835))));
        }
        double high = exp(2 * x, 0, false), low = exp(2 * x, 0, true), less = high - 1, more = high + 1;
        return divide(less, lostOfSum(high, -1, less) + low, more, lostOfSum(high, 1, more) + low);
    }

    static double cbrt(double x) {
        if (!isPositiveAndFinite(Math.abs(x))) {
            return x;
        }
        double scale = Math.abs(x) < 0x1p-600 ? 0x1p100 : Math.abs(x) > 0x1p600 ? 0x1p-100 : 1, cube = x * scale * scale * scale;
        double root = StrictMath.cbrt(cube), square = root * root;
        double excess = Math.fma(square, root, -cube) + Math.fma(root, root, -square) * root;
        return (root - excess / (3 * square)) / scale;
    }

    private static native double[] powersOfTwo(int steps);
    private static native double[] logarithms(int steps);
    private static native double[] sines(int steps);
    /** Writes x as a number of quarter turns, and then a pair. */
    private static native double[] reduce(double x);
}
