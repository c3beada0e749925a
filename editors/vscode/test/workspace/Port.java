public class Port {
    static class Config {
        static final int PORT = Integer.parseInt("eighty");
    }

    public static void main(String[] args) {
        try {
            System.out.println(Config.PORT);
        } catch (Throwable ignored) {
            System.out.println("no warm-up");
        }
        System.out.println(Config.PORT);
    }
}
