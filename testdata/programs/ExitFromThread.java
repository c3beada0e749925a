public class ExitFromThread {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread leaver = new Thread(() -> {
            try {
                System.out.print("leaving, ");
                System.exit(256 + 42);
            } finally {
                System.out.println("finally must not run");
            }
        });
        leaver.start();
        leaver.join();
        System.out.println("main must not go on");
    }
}
