import java.io.IOException;
import java.lang.reflect.*;
import java.util.*;

public class Proxies {
    public interface Calculator {
        long add(int a, long b);

        void save() throws IOException;

        void undeclared();

        int wrongType();

        default String describe() {
            return "sum " + add(1, 2);
        }
    }

    public static void main(String[] args) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            System.out.println("call " + method.getName() + Arrays.toString(arguments));
            return switch (method.getName()) {
                case "add" -> (int) arguments[0] + (long) arguments[1];
                case "describe" -> InvocationHandler.invokeDefault(proxy, method, arguments);
                case "toString", "wrongType" -> "a proxy";
                default -> throw new IOException(method.getName());
            };
        };
        Calculator c = (Calculator) Proxy.newProxyInstance(Proxies.class.getClassLoader(), new Class<?>[] {Calculator.class, Runnable.class}, handler);
        System.out.println(c.describe() + c.toString() + Proxy.isProxyClass(c.getClass()) + (c instanceof Runnable) + c.getClass().getModule().isNamed());
        try {
            c.save();
        } catch (IOException e) {
            System.out.println(e);
        }
        for (Runnable fault : List.<Runnable>of(c::undeclared, c::wrongType)) {
            try {
                fault.run();
            } catch (RuntimeException e) {
                System.out.println(e + " / " + e.getCause());
            }
        }
        List<String> real = new ArrayList<>(List.of("b", "a"));
        List<?> view = (List<?>) Proxy.newProxyInstance(null, new Class<?>[] {List.class}, (p, m, a) -> m.invoke(real, a));
        view.sort(null);
        System.out.println(view + " " + view.size());
    }
}
