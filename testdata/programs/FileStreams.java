import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.List;

public class FileStreams {
    public static void main(String[] args) throws IOException {
        Path dir = Files.createTempDirectory("streams");
        File file = new File(dir.toFile(), "notes é.txt");
        try (Writer out = new FileWriter(file, StandardCharsets.UTF_8)) {
            out.write("first\r\nsecond Ω\n");
        }
        Files.write(file.toPath(), List.of("third"), StandardOpenOption.APPEND);
        try (BufferedReader in = new BufferedReader(new FileReader(file, StandardCharsets.UTF_8))) {
            System.out.println(in.lines().toList() + " " + file.length() + " " + file.isFile() + " " + List.of(dir.toFile().list()));
        }
        try (RandomAccessFile random = new RandomAccessFile(file, "rw")) {
            random.seek(2);
            random.writeShort(0x4142);
            random.setLength(5);
            System.out.println(random.getFilePointer() + " " + random.read() + " " + random.read());
        }
        InputStream in = new FileInputStream(file);
        System.out.println(Files.readString(file.toPath()) + " " + in.skip(1) + " " + in.available() + " " + in.readAllBytes().length);
        in.close();
        Closeable[] faults = {in::read, () -> new FileInputStream(dir + "/absent"), () -> new FileOutputStream(dir.toFile()),
            () -> Files.readAllBytes(dir.resolve("absent")), () -> Files.delete(dir), () -> Files.createFile(file.toPath())};
        for (Closeable fault : faults) {
            try {
                fault.close();
            } catch (IOException e) {
                System.out.println(e.toString().replace(dir.toString(), "DIR"));
            }
        }
        System.out.println(file.delete() + " " + file.exists() + " " + Files.deleteIfExists(dir));
    }
}
