import java.io.Serializable;
import java.util.*;
import java.util.function.*;

public class Lambdas {
    interface Marker {}

    interface Source<T> {
        T next();
    }

    interface TextSource extends Source<String> {
        @Override
        String next();
    }

    static class Base {
        protected String name() {
            return "base";
        }
    }

    static class Derived extends Base {
        @Override
        protected String name() {
            Supplier<String> inherited = super::name, own = this::secret;
            return inherited.get() + own.get();
        }

        private String secret() {
            return "+derived";
        }
    }

    static long widen(long n) {
        return n << 32;
    }

    static Runnable stateless() {
        return () -> {};
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        long big = 1L << 40;
        double half = 0.5;
        char mark = '!';
        Function<Integer, Function<Integer, String>> curried = a -> b -> a * b + big + half + "" + mark;
        Function<Integer, Long> adapted = Lambdas::widen;
        IntFunction<int[][]> makeArray = int[][]::new;
        BiFunction<String, String, List<String>> varargs = Arrays::asList;
        Supplier<Base> make = Derived::new;
        Source<String> bridged = (TextSource) () -> "bridged";
        Runnable marked = (Runnable & Marker & Serializable) () -> System.out.println("marked");
        marked.run();
        System.out.println(curried.apply(6).apply(7) + adapted.andThen(Long::toHexString).apply(-2) + makeArray.apply(3).length);
        System.out.println(varargs.apply("a", "b") + make.get().name() + bridged.next() + (stateless() == stateless()));
        Class<?> type = marked.getClass();
        System.out.println(type.isHidden() + " " + type.isSynthetic() + " " + type.getNestHost() + Arrays.toString(type.getInterfaces()));
        try {
            ((Function) adapted).apply("text");
        } catch (ClassCastException e) {
            e.printStackTrace(System.out);
        }
        try {
            Optional.of(0).map(n -> 1 / n);
        } catch (ArithmeticException e) {
            e.printStackTrace(System.out);
        }
    }
}
