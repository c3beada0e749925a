import java.util.List;

public class StackTraces {
    static class Custom extends RuntimeException {
        Custom(String message, Throwable cause) {
            super(message, cause);
        }

        Custom() {
            super("no trace", null, false, false);
        }
    }

    StackTraces(int depth) {
        if (depth == 0) {
            Integer.parseInt("x");
        }
        new StackTraces(depth - 1);
    }

    static Throwable deep(int depth) {
        return depth == 0 ? new Throwable() : deep(depth - 1);
    }

    static void walk() {
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        walker.forEach(f -> System.out.println(f + " " + f.getDescriptor() + " @" + f.getByteCodeIndex()));
        System.out.println(walker.getCallerClass() + " " + Thread.currentThread().getStackTrace()[1]);
    }

    public static void main(String[] args) throws Exception {
        try {
            try {
                List.of(2).forEach(StackTraces::new);
            } catch (NumberFormatException e) {
                Custom wrapper = new Custom("wrapped", e);
                wrapper.addSuppressed(new Custom());
                throw wrapper;
            }
        } catch (Custom e) {
            e.printStackTrace();
            e.fillInStackTrace().printStackTrace(System.out);
        }
        System.out.println(deep(2000).getStackTrace().length);
        try {
            Thread.sleep(-1);
        } catch (IllegalArgumentException e) {
            StackTraceElement top = e.getStackTrace()[0];
            System.out.println(e.getMessage() + " " + top.getModuleName() + " " + top.getFileName() + " " + top.getClassLoaderName());
        }
        Runnable throughLambda = StackTraces::walk;
        throughLambda.run();
        StackTraces.class.getDeclaredMethod("walk").invoke(null);
    }
}
