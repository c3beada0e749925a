// options: -esa --add-opens=java.base/java.lang=ALL-UNNAMED --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED
import java.lang.reflect.*;
import java.util.*;

/** Libraries read a class's constant pool to learn a lambda's generic types. The library's own assertions are on. */
public class ConstantPools {
    static class Sample {
        static long total = 1L << 40;

        String describe(List<String> list) {
            return new StringBuilder("size ").append(list.size() * 1.5 + total).toString();
        }
    }

    public static void main(String[] args) throws Exception {
        Method getter = Class.class.getDeclaredMethod("getConstantPool");
        getter.setAccessible(true);
        Object pool = getter.invoke(new Sample().getClass());
        Method[] readers = pool.getClass().getMethods();
        Arrays.sort(readers, Comparator.comparing(Method::getName));
        for (int i = 1; i < 40; i++) {
            for (Method reader : readers) {
                if (reader.getName().endsWith("At")) {
                    try {
                        System.out.println(i + " " + reader.getName() + " " + Arrays.deepToString(new Object[] {reader.invoke(pool, i)}));
                    } catch (InvocationTargetException e) {
                        if (!(e.getCause() instanceof IllegalArgumentException)) {
                            throw e;
                        }
                    }
                }
            }
        }
    }
}
