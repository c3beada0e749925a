import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.function.Supplier;

public class HiddenClasses {
    private static String secret = "nestmate's secret";

    public static class Template implements Supplier<String> {
        static int instances;

        static {
            System.out.println("initialised");
        }

        @Override
        public String get() {
            try {
                Object data = MethodHandles.classData(MethodHandles.lookup(), "_", Object.class);
                return data + " " + secret + " " + ++instances + " " + new Throwable().getStackTrace()[0].getMethodName();
            } catch (IllegalAccessException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes = ClassLoader.getSystemResourceAsStream("HiddenClasses$Template.class").readAllBytes();
        for (boolean initialise : new boolean[] {true, false}) {
            Lookup lookup = MethodHandles.lookup().defineHiddenClassWithClassData(bytes, "data " + initialise, initialise, Lookup.ClassOption.NESTMATE);
            Class<?> hidden = lookup.lookupClass();
            System.out.println(hidden.getName().replaceAll("0x\\p{XDigit}+", "ADDRESS") + " " + hidden.isHidden() + " "
                + hidden.getCanonicalName() + " " + hidden.getNestHost());
            System.out.println(((Supplier<?>) lookup.findConstructor(hidden, MethodType.methodType(void.class)).invoke()).get());
            try {
                Class.forName(hidden.getName());
            } catch (ClassNotFoundException e) {
                System.out.println("not found by name");
            }
        }
        System.out.println(MethodHandles.lookup().defineClass(bytes).getName());
    }
}
