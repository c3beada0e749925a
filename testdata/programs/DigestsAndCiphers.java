import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Digests, ciphers and checksums over pieces of awkward lengths, which the machine partly does itself. */
public class DigestsAndCiphers {
    static final Random RANDOM = new Random(7);
    static final byte[] DATA = bytes(4800);

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static int piece(int from) {
        return Math.min(DATA.length - from, RANDOM.nextInt(RANDOM.nextBoolean() ? 40 : 900));
    }

    static void digest(String algorithm) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        for (int from = 0, length; from < DATA.length; from += length) {
            digest.update(DATA, from, length = piece(from));
        }
        MessageDigest copy = (MessageDigest) digest.clone();
        System.out.println(algorithm + " " + Arrays.hashCode(digest.digest()) + " " + Arrays.hashCode(copy.digest(DATA)));
    }

    static void cipher(String algorithm, String mode, int keyLength, AlgorithmParameterSpec parameters) throws Exception {
        Cipher cipher = Cipher.getInstance(algorithm + "/" + mode + "/NoPadding");
        SecretKeySpec key = new SecretKeySpec(bytes(keyLength), algorithm);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        byte[] text = new byte[DATA.length + 64];
        int end = 0;
        for (int from = 0, length; from < DATA.length; from += length) {
            end += cipher.update(DATA, from, length = piece(from), text, end);
        }
        end += cipher.doFinal(text, end);
        System.out.print(cipher.getAlgorithm() + " " + keyLength + " " + Arrays.hashCode(text));
        for (int shift : new int[] {0, 5, -5}) {
            byte[] shared = new byte[text.length + 16];
            System.arraycopy(text, 0, shared, 8, end);
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            int length = cipher.doFinal(shared, 8, end, shared, 8 + shift);
            System.out.print(" " + Arrays.equals(shared, 8 + shift, 8 + shift + length, DATA, 0, DATA.length));
        }
        System.out.println();
    }

    public static void main(String[] args) throws Exception {
        for (String algorithm : "MD2 MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA-512/256 SHA3-256".split(" ")) {
            digest(algorithm);
        }
        byte[] nearlyWrapped = new byte[16];
        Arrays.fill(nearlyWrapped, 0, 15, (byte) -1);
        for (int keyLength = 16; keyLength <= 32; keyLength += 8) {
            cipher("AES", "ECB", keyLength, null);
            cipher("AES", "CBC", keyLength, new IvParameterSpec(bytes(16)));
            cipher("AES", "CTR", keyLength, new IvParameterSpec(nearlyWrapped));
            cipher("AES", "GCM", keyLength, new GCMParameterSpec(128, bytes(12)));
        }
        cipher("DES", "CBC", 8, new IvParameterSpec(bytes(8)));
        cipher("DES", "CTR", 8, new IvParameterSpec(bytes(8)));

        CRC32C checksum = new CRC32C();
        ByteBuffer direct = ByteBuffer.allocateDirect(DATA.length).put(DATA);
        for (int from = 0, length; from < DATA.length; from += length) {
            checksum.update(DATA, from, length = piece(from));
            checksum.update(direct.limit(from + length).position(from));
        }
        System.out.println(checksum.getValue());
    }
}
