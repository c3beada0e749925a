import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** Gives long inputs to the library methods that have shortcuts. */
public class Bulk {
    static final long[] numbers = new long[9000];

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3000; round++) {
            fill(round);
        }
        everything();
        everything();
        System.out.println(numbers[8999]);
    }

    static void fill(long value) {
        Arrays.fill(numbers, value);
    }

    static void everything() throws Exception {
        String text = "x".repeat(300), other = "x".repeat(299) + "y";
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        boolean same = text.equals(other) | text.compareTo(other) + text.hashCode() + other.indexOf('y') + other.indexOf("xy") + other.indexOf("xy", 1) == 0;
        same |= Arrays.equals(bytes, new String(other.toCharArray()).getBytes()) | new String(bytes, StandardCharsets.UTF_8).isEmpty();
        BigInteger big = BigInteger.ONE.shiftLeft(400).subtract(BigInteger.ONE);
        big.multiply(big.add(big)).modPow(BigInteger.TEN, big.add(BigInteger.TWO));
        new CRC32C().update(bytes);
        new CRC32C().update(ByteBuffer.allocateDirect(100));
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512"}) {
            MessageDigest.getInstance(name).digest(bytes);
        }
        for (String mode : new String[] {"ECB", "CBC", "CTR", "GCM"}) {
            SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
            Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, key);
            byte[] secret = cipher.doFinal(bytes, 0, 96);
            cipher.init(Cipher.DECRYPT_MODE, key, cipher.getParameters());
            cipher.doFinal(secret);
        }
    }
}
