import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.prefs.Preferences;
import java.util.stream.Stream;

/** Directories, links, attributes, copies and watches, and the words of their failures. */
public class FileSystemCalls {
    static Path root;

    static void show(String what, Callable<?> action) {
        Object result;
        try {
            result = action.call();
        } catch (Exception e) {
            result = e;
        }
        System.out.println(what + ": " + String.valueOf(result).replace(root.toString(), "ROOT"));
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory("calls").toRealPath();
        Path dir = Files.createDirectories(root.resolve("a b/é")), file = Files.writeString(dir.resolve("f.txt"), "hello\n");
        Path link = Files.createSymbolicLink(root.resolve("link"), Path.of("a b/é")), loop = root.resolve("loop");
        Files.createSymbolicLink(loop, loop);
        show("read link", () -> Files.readSymbolicLink(link));
        show("real path", () -> link.resolve("../é/f.txt").toRealPath());
        show("canonical", () -> new File(link + "/../none/../x/.").getCanonicalPath());
        show("loop", () -> loop.toRealPath());
        show("loop stream", () -> new FileInputStream(loop.toFile()));
        show("missing", () -> Files.size(root.resolve("none")));
        show("not a directory", () -> Files.list(file));
        show("through a file", () -> Files.readString(file.resolve("x")));
        show("read a directory", () -> Files.readString(dir));
        show("stream a directory", () -> new FileInputStream(dir.toFile()));
        show("exists", () -> Files.createFile(file));
        show("not empty", () -> Files.deleteIfExists(dir));
        show("not a link", () -> Files.readSymbolicLink(file));
        show("long name", () -> new File(root.toFile(), "x".repeat(300)).createNewFile());
        show("hard link", () -> Files.getAttribute(Files.createLink(root.resolve("hard"), file), "unix:nlink"));
        show("same", () -> Files.isSameFile(root.resolve("hard"), link.resolve("f.txt")));

        FileTime time = FileTime.from(java.time.Instant.parse("2001-02-03T04:05:06.123456789Z"));
        show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, time)) + " " + file.toFile().lastModified());
        show("old time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(dir, FileTime.fromMillis(-1500))));
        show("link time", () -> Files.getLastModifiedTime(Files.setAttribute(link, "lastModifiedTime", FileTime.fromMillis(7000), NOFOLLOW_LINKS), NOFOLLOW_LINKS));
        show("mode", () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----")))));
        show("executable", () -> file.toFile().setExecutable(true) + " " + PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        show("owner", () -> Files.getOwner(Files.setOwner(file, Files.getOwner(dir))).getName().equals(System.getProperty("user.name")));
        show("no user", () -> root.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("no such user"));
        show("extended", () -> {
            UserDefinedFileAttributeView view = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
            view.write("colour", ByteBuffer.wrap("green".getBytes()));
            String seen = view.list() + " " + view.size("colour") + " " + new String((byte[]) Files.getAttribute(file, "user:colour"));
            view.delete("colour");
            return seen + " " + view.list();
        });
        show("store", () -> Files.getFileStore(file).type() + " " + (Files.getFileStore(file).getTotalSpace() == file.toFile().getTotalSpace()));

        Path big = Files.write(root.resolve("big"), "0123456789".repeat(250_000).getBytes());
        show("copy", () -> Files.mismatch(big, Files.copy(big, root.resolve("big2"))));
        show("copy attributes", () -> Files.getLastModifiedTime(Files.copy(file, root.resolve("copy"), COPY_ATTRIBUTES)));
        show("move", () -> Files.size(Files.move(root.resolve("big2"), root.resolve("copy"), ATOMIC_MOVE)));
        show("secure", () -> {
            try (SecureDirectoryStream<Path> stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(root)) {
                stream.move(Path.of("copy"), stream, Path.of("moved"));
                stream.deleteFile(Path.of("big"));
                return stream.getFileAttributeView(Path.of("moved"), BasicFileAttributeView.class).readAttributes().size();
            }
        });
        try (WatchService watcher = root.getFileSystem().newWatchService()) {
            dir.register(watcher, ENTRY_CREATE, ENTRY_DELETE);
            Files.delete(Files.createFile(dir.resolve("brief")));
            for (int seen = 0; seen < 2; ) {
                WatchKey key = watcher.take();
                for (WatchEvent<?> event : key.pollEvents()) {
                    System.out.println(++seen + " " + event.kind() + " " + event.context());
                }
                key.reset();
            }
        }

        System.setProperty("java.util.prefs.userRoot", Files.createDirectories(root.resolve("p/.java/.userPrefs")).getParent().getParent().toString());
        Preferences node = Preferences.userRoot().node("test");
        node.putInt("answer", 42);
        node.flush();
        show("preferences", () -> Files.readString(root.resolve("p/.java/.userPrefs/test/prefs.xml")).contains("42"));
        try (Stream<Path> all = Files.walk(root)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                System.out.println(root.relativize(path) + " " + path.toFile().delete());
            }
        }
        Runtime.getRuntime().halt(0); // the preferences' hook would write them again
    }
}
