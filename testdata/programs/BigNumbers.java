import java.math.*;

public class BigNumbers {
    public static void main(String[] args) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 400; i++) {
            factorial = factorial.multiply(BigInteger.valueOf(i));
        }
        BigInteger prime = BigInteger.TWO.pow(521).subtract(BigInteger.ONE), small = new BigInteger("-123456789012345678901234567890");
        System.out.println(factorial.toString(36));
        System.out.println(factorial.pow(3).multiply(factorial.add(small)).mod(prime) + " " + factorial.bitCount());
        System.out.println(small.modPow(BigInteger.valueOf(65537), prime) + " " + small.modInverse(prime).bitLength());
        System.out.println(java.util.List.of(small.shiftRight(33), small.shiftLeft(33), small.and(prime).bitLength(), small.gcd(factorial),
            small.negate().sqrt(), small.doubleValue(), small.longValue(), factorial.divideAndRemainder(small)[1]));
        BigDecimal price = new BigDecimal("-2.675");
        for (RoundingMode mode : RoundingMode.values()) {
            try {
                System.out.println(mode + " " + price.setScale(2, mode) + " " + BigDecimal.TEN.divide(price, 25, mode));
            } catch (ArithmeticException e) {
                System.out.println(e.getMessage());
            }
        }
        System.out.println(new BigDecimal(0.1) + " " + BigDecimal.valueOf(2).sqrt(new MathContext(50)) + " " + new BigDecimal("1200.00").stripTrailingZeros());
    }
}
