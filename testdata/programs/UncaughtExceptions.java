public class UncaughtExceptions {
    static void fail(String who) {
        throw new IllegalStateException(who + " failed", new java.io.IOException("the cause"));
    }

    public static void main(String[] args) throws Exception {
        Thread plain = new Thread(() -> fail("worker"), "worker");
        Thread badHandler = new Thread(() -> fail("second"), "second");
        badHandler.setUncaughtExceptionHandler((thread, e) -> fail("handler"));
        for (Thread thread : new Thread[] {plain, badHandler}) {
            thread.start();
            thread.join();
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook after the trace")));
        fail("main");
    }
}
