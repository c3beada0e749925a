import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Prints the size and checksum of what Deflater writes. An argument sets the number of random sessions. */
public class CompressedBytes {
    static final Random random = new Random(1951);
    static final byte[] room = new byte[300_000];
    static final CRC32 sum = new CRC32();

    public static void main(String[] args) {
        byte[] noise = new byte[40_000];
        random.nextBytes(noise);
        byte[] text = text(40_000), runs = runs(40_000), skewed = skewed();
        byte[] mixed = mix(230_000, text, noise, runs, skewed);
        byte[][] inputs = {{}, {42}, Arrays.copyOf(text, 300), text, noise, runs, skewed};

        for (int level = 0; level <= 9; level++) {
            Deflater deflater = new Deflater(level, level % 2 == 1);
            for (int strategy = 0; strategy < 3; strategy++) {
                deflater.setStrategy(strategy);
                StringBuilder line = new StringBuilder().append(level).append('/').append(strategy);
                for (int i = 0; i < inputs.length; i++) {
                    if (i < 3 || (i + level) % 3 == strategy) {
                        line.append(whole(deflater, inputs[i]));
                    }
                }
                System.out.println(strategy == 0 && level % 3 == 0 ? line.append(whole(deflater, mixed)) : line);
            }
            deflater.end();
        }
        for (int i = args.length > 0 ? Integer.parseInt(args[0]) : 24; i > 0; i--) {
            System.out.println(session(i % 4 == 0 ? text : mixed));
        }
    }

    static String whole(Deflater deflater, byte[] input) {
        deflater.setInput(input);
        return finish(deflater, room.length);
    }

    /** Compresses in pieces, with dictionaries, flushes and changes of parameters. */
    static String session(byte[] data) {
        boolean raw = random.nextBoolean();
        Deflater deflater = new Deflater(random.nextInt(11) - 1, raw);
        if (random.nextInt(3) == 0) {
            deflater.setDictionary(data, 0, random.nextInt(random.nextBoolean() ? 500 : 40_000));
        }
        int piece = 2 << random.nextInt(17), space = 7 + random.nextInt(piece * 2);
        int at = random.nextInt(data.length / 2);
        for (int pieces = 0; pieces < 40 && at < data.length; pieces++) {
            int n = Math.min(random.nextInt(piece), data.length - at), flush = Deflater.NO_FLUSH;
            switch (random.nextInt(12)) {
                case 0, 1 -> deflater.setLevel(random.nextInt(10));
                case 2 -> deflater.setStrategy(random.nextInt(3));
                case 3 -> flush = Deflater.SYNC_FLUSH;
                case 4 -> flush = Deflater.FULL_FLUSH;
                default -> { }
            }
            deflater.setInput(data, at, n);
            at += n;
            while (step(deflater, space, flush) == space || !deflater.needsInput()) { }
        }
        String result = finish(deflater, space);
        deflater.end();
        return result;
    }

    /** Sums the output, and how much input each call took. */
    static int step(Deflater deflater, int space, int flush) {
        int written = deflater.deflate(room, 0, space, flush);
        sum.update(room, 0, written);
        sum.update(deflater.getTotalIn());
        return written;
    }

    static String finish(Deflater deflater, int space) {
        deflater.finish();
        while (!deflater.finished()) {
            step(deflater, space, Deflater.NO_FLUSH);
        }
        StringBuilder result = new StringBuilder(" ").append(deflater.getBytesWritten()).append(':');
        result.append(Long.toHexString(sum.getValue())).append(':').append(Integer.toHexString(deflater.getAdler()));
        deflater.reset();
        sum.reset();
        return result.toString();
    }

    static byte[] text(int size) {
        String[] words = ("the a of window slides over input and every match points back to bytes that came before it, "
                + "while rare symbols get long codes.\n Blocks end when full; zebra quartz 1951 (jinx)").split(" ");
        StringBuilder text = new StringBuilder();
        while (text.length() < size) {
            text.append(words[random.nextInt(1 + random.nextInt(words.length))]).append(' ');
        }
        return text.toString().getBytes();
    }

    static byte[] runs(int size) {
        byte[] data = new byte[size];
        for (int at = 0, n; at < size; at += n) {
            n = Math.min(1 + random.nextInt(1 << random.nextInt(11)), size - at);
            Arrays.fill(data, at, at + n, (byte) random.nextInt(8));
        }
        return data;
    }

    /** Bytes counted like Fibonacci numbers, whose best code is deeper than the format allows. */
    static byte[] skewed() {
        byte[] data = new byte[10_944];
        for (int at = 0, count = 1, next = 2, value = 0; at < data.length; next += count, count = next - count, value++) {
            for (int i = 0; i < count; i++) {
                data[at++ * 7919 % data.length] = (byte) value;
            }
        }
        return data;
    }

    static byte[] mix(int size, byte[]... sources) {
        byte[] data = new byte[size];
        for (int at = 0, n; at < size; at += n) {
            byte[] source = sources[random.nextInt(sources.length)];
            n = Math.min(1 + random.nextInt(1 << random.nextInt(14)), size - at);
            System.arraycopy(source, random.nextInt(source.length - n), data, at, n);
        }
        return data;
    }
}
