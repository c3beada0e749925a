public class ShutdownHooks {
    public static void main(String[] args) {
        Runtime runtime = Runtime.getRuntime();
        Thread removed = new Thread(() -> System.out.println("removed hook"));
        runtime.addShutdownHook(removed);
        runtime.addShutdownHook(new Thread(() -> {
            try {
                runtime.addShutdownHook(removed);
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
            runtime.halt(7);
        }));
        System.out.println(runtime.removeShutdownHook(removed));
        Thread main = Thread.currentThread();
        new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("hooks wait for the last thread");
        }).start();
    }
}
