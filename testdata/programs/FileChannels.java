import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;

/** Reading, writing, mapping, locking and interrupting channels on files and pipes. */
public class FileChannels {
    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("channels", null), copy = Files.createTempFile("channels", null);
        try (FileChannel channel = FileChannel.open(file, READ, WRITE); FileChannel other = FileChannel.open(copy, READ, WRITE)) {
            System.out.println(channel.write(new ByteBuffer[] {bytes("one "), bytes("two "), bytes("three")}) + " at " + channel.position());
            channel.write(bytes("TWO"), 4);
            ByteBuffer[] parts = {ByteBuffer.allocate(5), ByteBuffer.allocateDirect(20)};
            System.out.println(channel.position(0).read(parts) + " " + parts[1].position() + " " + channel.read(parts[1]) + " " + channel.read(parts[1], 99));
            channel.force(true);

            MappedByteBuffer shared = channel.map(FileChannel.MapMode.READ_WRITE, 1, 200_000);
            shared.put(0, (byte) 'N').putInt(199_996, 0x41424344);
            shared.force().load();
            channel.map(FileChannel.MapMode.PRIVATE, 0, 10).put(0, (byte) '?');
            System.out.println(channel.size() + " " + Files.readString(file).replace("\0", ""));

            System.out.println(channel.transferTo(4, 9, other) + " " + other.transferFrom(channel.position(0), 9, 3) + " " + Files.readString(copy));
            channel.transferTo(0, 13, new FileOutputStream(FileDescriptor.out).getChannel());
            System.out.println(" " + other.truncate(2).size());
            try (FileLock lock = channel.lock(0, 5, false)) {
                System.out.println(lock.isValid() + " " + channel.tryLock(5, 5, true).isShared());
                channel.tryLock();
            } catch (OverlappingFileLockException e) {
                System.out.println(e);
            }
        }
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(copy, READ, WRITE)) {
            System.out.println(channel.write(bytes("later"), 2).get() + " " + channel.lock().get().isValid() + " " + Files.readString(copy));
        }
        try (FileOutputStream full = new FileOutputStream("/dev/full")) {
            full.write(1);
        } catch (IOException e) {
            System.out.println(e);
        }

        Pipe pipe = Pipe.open();
        FutureTask<Integer> writer = start(() -> pipe.sink().write(ByteBuffer.allocate(1 << 20)));
        int total = 0;
        while (total < 1 << 20) {
            total += pipe.source().read(ByteBuffer.allocate(50_000));
        }
        System.out.println(writer.get() + " through a pipe");
        Thread main = Thread.currentThread();
        start(() -> {
            Thread.sleep(20);
            main.interrupt();
            return null;
        });
        try {
            pipe.source().read(ByteBuffer.allocate(1));
        } catch (ClosedByInterruptException e) {
            System.out.println(e + " " + Thread.interrupted());
        }

        Files.delete(file);
        new ProcessBuilder("mkfifo", file.toString()).start().waitFor();
        FutureTask<String> reader = start(() -> {
            try (InputStream in = new FileInputStream(file.toFile())) {
                return new BufferedReader(new InputStreamReader(in)).readLine();
            }
        });
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            out.write("through a named pipe".getBytes());
        }
        System.out.println(reader.get());
        Files.delete(file);
        Files.delete(copy);
    }

    static <T> FutureTask<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }
}
