import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** Packs and unpacks text by back references: byte arrays, buffers and bit twiddling. */
public class Compression {
    static final int WINDOW = 1 << 15, MIN_MATCH = 4, MAX_MATCH = 127;

    static byte[] pack(byte[] data) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteBuffer words = ByteBuffer.wrap(data);
        int[] latest = new int[1 << 14], previous = new int[data.length];
        for (int at = 0; at < data.length; ) {
            int bestLength = 0, bestStart = 0;
            if (at + MIN_MATCH <= data.length) {
                int hash = words.getInt(at) * 0x9E3779B1 >>> 18;
                for (int start = latest[hash], tries = 8; start > 0 && at - start < WINDOW && tries-- > 0; start = previous[start]) {
                    int length = 0;
                    while (length < MAX_MATCH && at + length < data.length && data[start + length] == data[at + length]) {
                        length++;
                    }
                    if (length > bestLength) {
                        bestLength = length;
                        bestStart = start;
                    }
                }
                previous[at] = latest[hash];
                latest[hash] = at;
            }
            if (bestLength < MIN_MATCH) {
                out.write(data[at++]);
            } else {
                out.write(0x80 | bestLength);
                out.write((at - bestStart) >> 8);
                out.write(at - bestStart);
                at += bestLength;
            }
        }
        return out.toByteArray();
    }

    static byte[] unpack(ByteBuffer in, int size) {
        byte[] data = new byte[size];
        for (int at = 0; in.hasRemaining(); ) {
            byte code = in.get();
            if (code >= 0) {
                data[at++] = code;
                continue;
            }
            for (int distance = in.getShort(), end = at + (code & 0x7F); at < end; at++) {
                data[at] = data[at - distance];
            }
        }
        return data;
    }

    public static void main(String[] args) {
        Random random = new Random(9);
        StringBuilder text = new StringBuilder();
        while (text.length() < 1_000_000) {
            text.append(Integer.toString(random.nextInt(1 + random.nextInt(3000)) * 7919, 36)).append(random.nextInt(9) == 0 ? ".\n" : " ");
        }
        byte[] data = text.toString().getBytes(StandardCharsets.US_ASCII);
        long checksum = 0;
        for (int round = 0; round < 70; round++) {
            data[random.nextInt(data.length)] = '#';
            byte[] packed = pack(data);
            checksum = checksum * 31 + packed.length + Arrays.hashCode(unpack(ByteBuffer.wrap(packed), data.length));
        }
        System.out.println(checksum);
    }
}
