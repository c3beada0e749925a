package shop;

import java.io.FileOutputStream;
import java.io.PrintStream;

/** Shows what it was started with, and tries to upset the protocol. */
public class Echo {
    public static void main(String[] args) throws Exception {
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        out.println(String.join("|", args));
        out.println(System.getProperty("size") + " " + System.getenv("SHOP") + " " + System.getenv("HOME"));
        out.println(new java.io.File("note").length() + " " + System.in.read());
        out.println("€".repeat(100_000));
        new FileOutputStream("/dev/stdout").write("Content-Length: 2\r\n\r\n{}".getBytes());
        System.err.print("bye");
        System.exit(3);
    }
}
