public class Main {
    static class Config {
        static final int PORT = Integer.parseInt(System.getProperty("port", "eighty"));
    }

    static void warmUp() {
        try {
            System.out.println("Warming up on port " + Config.PORT);
        } catch (Throwable ignored) {
            // The real cause is lost here.
        }
    }

    public static void main(String[] args) {
        warmUp();
        System.out.println("Serving on port " + Config.PORT);
    }
}
