import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.Arrays;

public class HandleCombinators {
    private long total;
    static String label = "start";

    HandleCombinators(long total) {
        this.total = total;
    }

    private double scale(int by, double plus) {
        return total * by + plus;
    }

    static int divide(int a, int b) {
        return a / b;
    }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = lookup();
        Class<?> self = HandleCombinators.class;
        Object target = lookup.findConstructor(self, methodType(void.class, long.class)).invoke(5);
        lookup.findSetter(self, "total", long.class).invoke(target, 1L << 33);
        MethodHandle scale = lookup.findVirtual(self, "scale", methodType(double.class, int.class, double.class));
        System.out.println(scale + " " + (double) scale.bindTo(target).invokeExact(2, 0.5) + " " + lookup.revealDirect(scale));
        System.out.println(lookup.findStaticGetter(self, "label", String.class).invoke());
        System.out.println(lookup.findVirtual(CharSequence.class, "length", methodType(int.class)).invoke("four"));
        MethodHandle divide = lookup.findStatic(self, "divide", methodType(int.class, int.class, int.class));
        MethodHandle safe = catchException(divide, ArithmeticException.class, dropArguments(constant(int.class, -1), 0, Exception.class));
        System.out.println(safe.invokeWithArguments(7, 0) + " " + permuteArguments(divide, divide.type(), 1, 0).invoke(2, 10));
        System.out.println(divide.asSpreader(int[].class, 2).invoke(new int[] {9, 3}));
        System.out.println(lookup.unreflect(Arrays.class.getMethod("asList", Object[].class)).invoke(1, "b", 'c'));
        MutableCallSite site = new MutableCallSite(insertArguments(divide, 1, 2));
        MethodHandle dynamic = site.dynamicInvoker();
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            if (i == 19_000) {
                site.setTarget(identity(int.class));
            }
            sum += (int) dynamic.invokeExact(i);
        }
        System.out.println(sum);
        try {
            long wrong = (long) divide.invokeExact(1, 1);
        } catch (WrongMethodTypeException e) {
            System.out.println(e.getMessage());
        }
        try {
            divide.invoke(1, 0);
        } catch (ArithmeticException e) {
            e.printStackTrace(System.out);
        }
        try {
            lookup.findStatic(self, "absent", methodType(void.class));
        } catch (NoSuchMethodException e) {
            System.out.println(e.getMessage());
        }
        try {
            lookup.findStatic(self, "scale", methodType(double.class, int.class, double.class));
        } catch (IllegalAccessException e) {
            System.out.println(e.getMessage());
        }
    }
}
