import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.concurrent.Callable;

/** Touching a mapped file past its end throws InternalError, perhaps a little late, and the mapping outlives that. */
public class ShrunkenFile {
    static final int SIZE = 1 << 18;

    static long sum(MappedByteBuffer buffer) {
        long sum = 0;
        for (int i = 0; i < SIZE - 8; i += 7) sum += buffer.getLong(i);
        return sum;
    }

    static Object attempt(Callable<Object> access) throws Exception {
        try {
            Object result = access.call();
            Thread.sleep(new int[1][1][1].length); // HotSpot 17 throws when it next allocates such an array
            return result;
        } catch (InternalError e) {
            return e.getMessage().contains("unsafe memory access");
        }
    }

    public static void main(String[] args) throws Exception {
        Path path = Files.createTempFile("shrunken", null);
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            for (int round = 0; round < 3; round++) {
                file.truncate(5000);
                System.out.println(attempt(() -> buffer.get(4999)) + " " + attempt(() -> buffer.get(SIZE - 1)) + " " + attempt(() -> buffer.putInt(SIZE / 2, 1))
                        + " " + attempt(() -> buffer.get(0, new byte[SIZE])) + " " + attempt(() -> sum(buffer)));
                file.write(java.nio.ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}), SIZE - 16);
                long total = 0;
                for (int i = 0; i < 20; i++) total += sum(buffer);
                System.out.println(total);
            }
        }
    }
}
