import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Computes digits of pi, modular powers and loan schedules: BigInteger and BigDecimal. */
public class BigArithmetic {
    static BigInteger arccot(int x, BigInteger unit) {
        BigInteger square = BigInteger.valueOf((long) x * x), power = unit.divide(BigInteger.valueOf(x)), sum = power;
        for (int n = 3; power.signum() != 0; n += 2) {
            power = power.divide(square).negate();
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
        }
        return sum;
    }

    static BigDecimal interestPaid(BigDecimal balance, BigDecimal yearlyRate) {
        BigDecimal paid = BigDecimal.ZERO, months = BigDecimal.valueOf(12), payment = balance.movePointLeft(2);
        while (balance.signum() > 0) {
            BigDecimal interest = balance.multiply(yearlyRate).divide(months, 2, RoundingMode.HALF_EVEN);
            paid = paid.add(interest);
            balance = balance.add(interest).subtract(payment);
        }
        return paid;
    }

    public static void main(String[] args) {
        BigInteger unit = BigInteger.TEN.pow(20_000);
        BigInteger pi = arccot(5, unit).shiftLeft(4).subtract(arccot(239, unit).shiftLeft(2));
        BigInteger modulus = BigInteger.TWO.pow(1279).subtract(BigInteger.ONE), secret = pi.mod(modulus);
        for (int i = 0; i < 150; i++) {
            secret = secret.modPow(secret.add(BigInteger.ONE), modulus);
        }
        BigDecimal interest = BigDecimal.ZERO;
        for (int loan = 0; loan < 60_000; loan++) {
            interest = interest.add(interestPaid(BigDecimal.valueOf(10_000_000 + loan * 700L, 2), BigDecimal.valueOf(100 + loan % 600, 4)));
        }
        System.out.println(pi.toString().hashCode() + " " + secret.hashCode() + " " + interest);
    }
}
