import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

public class VariableHandles {
    byte tiny = 1;
    short small = 2;
    volatile long wide = 3;
    double real = 4;
    String text = "five";
    final int fixed = 6;
    static int shared;

    static VarHandle field(String name, Class<?> type) throws ReflectiveOperationException {
        return MethodHandles.lookup().findVarHandle(VariableHandles.class, name, type);
    }

    public static void main(String[] args) throws Exception {
        VariableHandles v = new VariableHandles();
        System.out.println((byte) field("tiny", byte.class).getAndAdd(v, (byte) 127) + " " + v.tiny + " " + v.small);
        System.out.println(field("small", short.class).compareAndSet(v, (short) 2, (short) -2) + " " + v.small + " " + v.tiny);
        System.out.println((long) field("wide", long.class).getAndBitwiseOr(v, 1L << 50) + " " + v.wide);
        System.out.println((double) field("real", double.class).compareAndExchange(v, 4.0, -0.5) + " " + v.real);
        VarHandle text = field("text", String.class);
        System.out.println(text.compareAndSet(v, new String("five"), "x") + " " + (String) text.getAndSet(v, "new") + text.getAcquire(v));
        VarHandle counter = MethodHandles.lookup().findStaticVarHandle(VariableHandles.class, "shared", int.class);
        for (int i = 0; i < 20_000; i++) {
            int before = (int) counter.getAndAdd(i);
        }
        byte[] bytes = new byte[11];
        VarHandle longs = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
        longs.set(bytes, 3, 0x0102030405060708L);
        VarHandle.fullFence();
        System.out.println(shared + Arrays.toString(bytes));
        VarHandle elements = MethodHandles.arrayElementVarHandle(Object[].class), fixed = field("fixed", int.class);
        Runnable[] misuses = {() -> longs.set(bytes, 4, 0L), () -> fixed.set(v, 1), () -> elements.setVolatile(new String[1], 0, 1),
            () -> text.set(v, 1), () -> text.set("other", "x")};
        for (Runnable misuse : misuses) {
            try {
                misuse.run();
            } catch (RuntimeException e) {
                System.out.println(e.getClass());
            }
        }
    }
}
