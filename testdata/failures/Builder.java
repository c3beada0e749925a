import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import javax.tools.*;

/** Builds scenarios: java Builder.java OUTPUT FILE... The format is in docs/testing.md. */
public class Builder {
    static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, StandardCharsets.UTF_8);

    public static void main(String[] args) throws IOException {
        for (int i = 1; i < args.length; i++) {
            Path file = Path.of(args[i]);
            build(Files.readString(file), Path.of(args[0], file.getFileName().toString().replace(".txt", "")));
        }
    }

    static void build(String text, Path dir) throws IOException {
        String[] sections = text.split("(?m)^-- ");
        Map<String, List<Path>> units = new LinkedHashMap<>();
        for (int i = 1; i < sections.length; i++) {
            String[] parts = sections[i].split(" --\n", 2), names = parts[0].split(": ");
            boolean source = names[1].endsWith(".java");
            Path file = (source ? dir.resolve("src").resolve(names[0]) : classes(dir, names[0])).resolve(names[1]);
            Files.createDirectories(file.getParent());
            Files.writeString(file, parts[1]);
            List<Path> sources = units.computeIfAbsent(names[0], unit -> new ArrayList<>());
            if (source) sources.add(file);
        }
        List<Path> earlier = new ArrayList<>();
        for (var unit : units.entrySet()) {
            Path out = Files.createDirectories(classes(dir, unit.getKey()));
            if (!unit.getValue().isEmpty()) compile(unit.getValue(), earlier, out, headers(sections[0], "javac"));
            earlier.add(0, out);
        }
        for (String patch : headers(sections[0], "patch")) {
            String[] words = patch.split(" ");
            Path file = classes(dir, words[0]).resolve(words[1]);
            String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
            String patched = words[2].equals("version") ? bytes.substring(0, 7) + (char) Integer.parseInt(words[3]) + bytes.substring(8) : bytes.replace(words[2], words[3]);
            Files.writeString(file, patched, StandardCharsets.ISO_8859_1);
        }
        for (String unit : units.keySet()) {
            if (unit.endsWith(".jar")) pack(classes(dir, unit), dir.resolve(unit));
        }
    }

    static List<String> headers(String head, String name) {
        return head.lines().filter(line -> line.startsWith(name + ": ")).map(line -> line.substring(name.length() + 2)).toList();
    }

    static Path classes(Path dir, String unit) {
        return unit.endsWith(".jar") ? dir.resolve("unpacked").resolve(unit.replace(".jar", "")) : dir.resolve(unit);
    }

    static void compile(List<Path> sources, List<Path> earlier, Path out, List<String> more) throws IOException {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-implicit:none", "-source", "17", "-target", "17", "-Xlint:-options"));
        options.addAll(more);
        FILES.setLocationFromPaths(StandardLocation.CLASS_PATH, earlier);
        FILES.setLocationFromPaths(StandardLocation.MODULE_PATH, earlier.stream().filter(path -> Files.exists(path.resolve("module-info.class"))).toList());
        FILES.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(out));
        if (!JAVAC.getTask(null, FILES, null, options, null, FILES.getJavaFileObjectsFromPaths(sources)).call()) System.exit(1);
    }

    static void pack(Path classes, Path jar) throws IOException {
        Files.createDirectories(jar.getParent());
        try (var zip = new ZipOutputStream(Files.newOutputStream(jar)); var files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(classes.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
    }
}
