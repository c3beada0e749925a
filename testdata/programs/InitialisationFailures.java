public class InitialisationFailures {
    static class Broken {
        static int value = 1 / Integer.parseInt("0");
    }

    static class Heir extends Broken {
        static void touch() {}
    }

    static class Fatal {
        static {
            if (true) {
                throw new AssertionError("an Error is not wrapped");
            }
        }
    }

    static class Leaky {
        static {
            escaped = new Leaky();
            if (true) {
                throw new IllegalStateException("after an instance escaped");
            }
        }

        String greet() {
            return "still callable";
        }
    }

    static class Reflected {
        static Object value = java.util.List.of().get(0);
    }

    static Leaky escaped;

    interface Action {
        void run() throws Exception;
    }

    public static void main(String[] args) {
        Action[] actions = {() -> Heir.touch(), () -> Broken.value++, () -> new Fatal(), () -> new Leaky(),
            () -> Class.forName("InitialisationFailures$Reflected")};
        for (Action action : actions) {
            for (int attempt = 0; attempt < 2; attempt++) {
                try {
                    action.run();
                } catch (Throwable e) {
                    e.printStackTrace(System.out);
                }
            }
        }
        System.out.println(escaped.greet());
    }
}
