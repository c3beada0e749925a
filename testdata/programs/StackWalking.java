import static java.lang.StackWalker.Option.*;

import java.lang.StackWalker.StackFrame;
import java.util.*;
import java.util.function.Supplier;
import java.util.stream.*;

public class StackWalking {
    static final StackWalker WITH_CLASSES = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);

    static class Callee {
        public static Class<?> whoCalls() {
            return WITH_CLASSES.getCallerClass();
        }
    }

    static class Initialised {
        static final List<String> FRAMES = names(StackWalker.getInstance());
    }

    static List<String> names(StackWalker walker) {
        return walker.walk(frames -> frames.map(StackFrame::getMethodName).toList());
    }

    public static void reflected() {
        System.out.println(names(StackWalker.getInstance()));
        System.out.println(names(StackWalker.getInstance(SHOW_REFLECT_FRAMES)));
    }

    static <T> T below(int depth, Supplier<T> action) {
        return depth == 0 ? action.get() : below(depth - 1, action);
    }

    static void describe(long wide, String[] array) {
        WITH_CLASSES.forEach(frame -> System.out.println(String.join(" ", frame.toString(), frame.getDeclaringClass().toString(),
                frame.getDescriptor(), frame.getMethodType().toString(), frame.getFileName(),
                frame.getLineNumber() + "@" + frame.getByteCodeIndex(), "" + frame.isNativeMethod())));
    }

    public static void main(String[] args) throws Exception {
        describe(1, args);
        System.out.println(Initialised.FRAMES);
        StackWalking.class.getMethod("reflected").invoke(null);

        // Every depth around the edges of the batches.
        System.out.println(IntStream.concat(IntStream.range(0, 80), IntStream.of(3000)).boxed()
                .map(depth -> below(depth, () -> Collections.frequency(names(WITH_CLASSES), "below"))).toList());
        System.out.println("" + below(20, () -> WITH_CLASSES.walk(outer -> outer.map(frame -> names(WITH_CLASSES).size() > 20).toList())));

        Supplier<Class<?>> byReference = Callee::whoCalls;
        System.out.println(List.of(Callee.whoCalls(), byReference.get(), Callee.class.getMethod("whoCalls").invoke(null)));
        System.out.println(below(0, () -> names(StackWalker.getInstance(SHOW_HIDDEN_FRAMES))));
        try {
            WITH_CLASSES.getCallerClass();
        } catch (IllegalCallerException e) {
            System.out.println("main has no caller");
        }
        try {
            StackWalker.getInstance().walk(frames -> frames).count();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
