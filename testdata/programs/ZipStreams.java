import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/** Compression round trips, exact accounts of input, and zlib's words for bad data. */
public class ZipStreams {
    static final byte[] TEXT = "the quick brown fox jumps over the lazy dog. ".repeat(3000).getBytes();

    public static void main(String[] args) throws Exception {
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(200);
            sum.update(TEXT, 3, 50_000);
            sum.update(ByteBuffer.allocateDirect(100).put(TEXT, 0, 100).position(7));
            System.out.println(sum.getValue());
        }

        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (int i = 0; i < 2; i++) {
            try (OutputStream out = new GZIPOutputStream(members)) {
                out.write(TEXT);
            }
        }
        System.out.println(new GZIPInputStream(new ByteArrayInputStream(members.toByteArray())).readAllBytes().length);

        Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION);
        byte[] dictionary = Arrays.copyOf(TEXT, 45);
        deflater.setDictionary(dictionary);
        deflater.setInput(TEXT, 0, 100);
        ByteBuffer packed = ByteBuffer.allocateDirect(10_000), unpacked = ByteBuffer.allocateDirect(TEXT.length);
        deflater.deflate(packed, Deflater.SYNC_FLUSH);
        Inflater inflater = new Inflater();
        inflater.setInput(packed.duplicate().flip());
        System.out.println(inflater.inflate(unpacked) + " " + inflater.needsDictionary() + " " + inflater.getAdler() + " " + inflater.getTotalIn());
        inflater.setDictionary(dictionary);
        System.out.println(inflater.inflate(unpacked) + " " + inflater.needsInput());
        deflater.setLevel(1);
        deflater.setInput(TEXT, 100, TEXT.length - 100);
        deflater.finish();
        for (packed.clear(); !deflater.finished(); ) {
            deflater.deflate(packed);
        }
        inflater.setInput(packed.put(new byte[11]).flip());
        System.out.println(inflater.inflate(unpacked) + " " + inflater.finished() + " " + inflater.getRemaining() + " "
                + (inflater.getAdler() == deflater.getAdler()) + " " + unpacked.flip().equals(ByteBuffer.wrap(TEXT)));

        byte[] good = HexFormat.of().parseHex("78da258b810d003008c25ee1b502ffdf30cc628ca158309202224166004a365dd5cbc3e935eeaeade6ffbbd3d734d68873ea76fe036a651f1c");
        for (int bit = 0; bit < 8 * good.length; bit += 3) {
            byte[] bad = good.clone();
            bad[bit / 8] ^= 1 << bit % 8;
            inflater.reset();
            inflater.setInput(bad);
            try {
                System.out.println(inflater.inflate(new byte[1000]) + " " + inflater.finished());
            } catch (DataFormatException e) {
                System.out.println(e.getMessage() + " after " + inflater.getTotalOut());
            }
        }
    }
}
