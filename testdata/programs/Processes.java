import java.io.*;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;
import java.util.concurrent.*;

/** Child processes: streams, environments, failures to start, and their ends. */
public class Processes {
    static String output(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        return new String(process.getInputStream().readAllBytes()).trim() + " -> " + process.waitFor();
    }

    public static void main(String[] args) throws Exception {
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", "echo \"$GREETING|$1|$2\"; pwd; echo oops >&2; exit 3", "sh", "", "é x");
        shell.environment().put("GREETING", "hello");
        System.out.println(output(shell.directory(new File("/usr")).redirectErrorStream(true)));
        new ProcessBuilder("echo", "inherited").inheritIO().start().waitFor();
        System.out.println(output(new ProcessBuilder("ls", "/proc/self/fd")).replace('\n', ' '));

        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("cat"), new ProcessBuilder("tr", "a", "b")));
        new Thread(() -> {
            try (OutputStream in = pipeline.get(0).getOutputStream()) {
                in.write("a".repeat(500_000).getBytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }).start();
        System.out.println(new String(pipeline.get(1).getInputStream().readAllBytes()).equals("b".repeat(500_000)));

        Path script = Files.writeString(Files.createTempFile("script", null), "echo no interpreter line\n");
        for (String program : List.of("no-such-program", script.toString())) {
            try {
                new ProcessBuilder(program).start();
            } catch (IOException e) {
                System.out.println(e.getMessage().replace(script.toString(), "SCRIPT"));
            }
        }
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        System.out.println(output(new ProcessBuilder(script.toString())));
        new ProcessBuilder("echo", "appended").redirectOutput(ProcessBuilder.Redirect.appendTo(script.toFile())).start().waitFor();
        System.out.println(output(new ProcessBuilder("cat").redirectInput(script.toFile())));
        Files.delete(script);

        Process waiting = new ProcessBuilder("cat", "-u", "-").start();
        waiting.getOutputStream().write('x');
        waiting.getOutputStream().flush();
        System.out.println((char) waiting.getInputStream().read() + " " + waiting.waitFor(10, TimeUnit.MILLISECONDS));
        ProcessHandle.Info info = waiting.info();
        System.out.println(info.commandLine() + " " + Arrays.toString(info.arguments().get()) + " " + info.startInstant().isPresent());
        System.out.println(waiting.toHandle().parent().get().equals(ProcessHandle.current()) + " " + ProcessHandle.current().children().toList().contains(waiting.toHandle()));
        waiting.toHandle().destroy();
        System.out.println(waiting.onExit().get().exitValue() + " " + waiting.toHandle().isAlive());
        System.out.println(new ProcessBuilder("sleep", "60").start().destroyForcibly().waitFor());
    }
}
