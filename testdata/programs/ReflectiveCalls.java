import java.lang.reflect.*;
import java.util.concurrent.Callable;

public class ReflectiveCalls {
    abstract static class Shape {
        abstract double area();
    }

    static class Square extends Shape implements Cloneable {
        private final int side;
        static long made;
        static final Object FIXED = "fixed";
        char mark = 'm';

        private Square(int side) {
            this.side = 100 / (100 / side);
            made++;
        }

        @Override
        double area() {
            return side * side;
        }

        static String mix(byte b, long l, float f, double d, boolean z, Object... rest) {
            return b + " " + l + " " + f + " " + d + " " + z + " " + rest.length;
        }

        @Override
        protected Object clone() throws CloneNotSupportedException {
            return super.clone();
        }
    }

    static void attempt(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName() + (e instanceof InvocationTargetException ? " " + e.getCause() : ""));
        }
    }

    public static void main(String[] args) throws Exception {
        Constructor<Square> constructor = Square.class.getDeclaredConstructor(int.class);
        Square square = constructor.newInstance('\5');
        Method area = Shape.class.getDeclaredMethod("area");
        Method mix = Square.class.getDeclaredMethod("mix", byte.class, long.class, float.class, double.class, boolean.class, Object[].class);
        Field side = Square.class.getDeclaredField("side"), mark = Square.class.getDeclaredField("mark");
        Field fixed = Square.class.getDeclaredField("FIXED");
        side.setAccessible(true);
        fixed.setAccessible(true);
        side.setShort(square, (short) 9);
        // Past 15 calls, JDK 17 changes to a generated accessor.
        for (int round = 0; round < 2; round++) {
            attempt(() -> area.invoke(square));
            attempt(() -> mix.invoke(null, (byte) 1, 2, 3L, 4.5f, true, new String[2]));
            attempt(() -> mix.invoke(null, 1, 2, 3, 4, true, null));
            attempt(() -> area.invoke("not a shape"));
            attempt(() -> area.invoke(null));
            attempt(() -> area.invoke(square, 1));
            attempt(() -> constructor.newInstance(0));
            attempt(() -> constructor.newInstance((Object) null));
            for (int i = 0; i < 20; i++) {
                area.invoke(constructor.newInstance(1));
            }
        }
        attempt(() -> Shape.class.getDeclaredConstructor().newInstance());
        attempt(() -> mark.getInt(square) + " " + side.getDouble(square) + " " + Square.class.getDeclaredField("made").get(null));
        attempt(() -> mark.getByte(square));
        attempt(() -> { fixed.set(null, "other"); return null; });
        attempt(() -> String.class.getDeclaredField("value").get("closed"));
        attempt(() -> String.class.getDeclaredField("value").trySetAccessible());
        attempt(() -> Comparable.class.getMethod("compareTo", Object.class).invoke("a", "c"));
        attempt(() -> ((Square) square.clone()).area());
        attempt(() -> new ReflectiveCalls().clone());
        attempt(() -> Class.forName("java/lang/String"));
        attempt(() -> Class.forName("[[Ljava.lang.String;"));
        for (String name : new String[] {"[V", "", "java..lang.String", "int"}) {
            try {
                Class.forName(name);
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
    }
}
