package shop;

/** Runs until it is ended, or a debugger clears running. */
public class Server {
    static volatile boolean running = true;

    static String reply() {
        return "old"; // reply
    }

    static int forever() {
        while (true) {}
    }

    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("closing")));
        System.out.println("open");
        while (running) {
            String reply = reply(); // serve
            Thread.sleep(1); // rest
        }
    }
}
