import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Compiles a folder of sources and prints a digest of each class file, and then javac's complaints about a faulty one. */
public class Compile {
    public static void main(String[] args) throws Exception {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        Path out = Files.createTempDirectory("classes");
        List<String> options = new ArrayList<>(List.of("-g", "-encoding", "UTF-8", "-d", out.toString()));
        list(Path.of(args[0])).forEach(source -> options.add(source.toString()));
        System.out.println(javac.run(System.out, System.out, options.toArray(String[]::new)));
        for (Path file : list(out)) {
            System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(Files.readAllBytes(file))) + " " + file.getFileName());
            Files.delete(file);
        }
        Path faulty = Files.writeString(out.resolve("Faulty.java"), "class Faulty { java.util.List<String> names = java.util.List.of(1); void f() { g(); } }");
        System.out.println(javac.run(System.out, System.out, "-XDrawDiagnostics", faulty.toString()));
        Files.delete(faulty);
        Files.delete(out);
    }

    static List<Path> list(Path folder) throws Exception {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
