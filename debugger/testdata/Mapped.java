import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;

/** Counts in a mapped file. */
public class Mapped {
    static void count(MappedByteBuffer counter) {
        counter.put(0, (byte) (counter.get(0) + 1));
    }

    public static void main(String[] args) throws Exception {
        Path file = Path.of(System.getProperty("file"));
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MappedByteBuffer counter = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1);
            for (int i = 0; i < 6; i++) {
                count(counter);
            }
        }
        System.out.println(Files.readString(file));
    }
}
