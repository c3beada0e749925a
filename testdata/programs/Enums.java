import java.util.*;
import java.util.function.IntBinaryOperator;

public class Enums {
    enum Op implements IntBinaryOperator {
        PLUS("+") {
            @Override
            public int applyAsInt(int a, int b) {
                return a + b;
            }
        },
        TIMES("*") {
            @Override
            public int applyAsInt(int a, int b) {
                return a * b;
            }
        };

        static final Map<String, Op> BY_SIGN = new TreeMap<>();
        final String sign;

        static {
            for (Op op : values()) {
                BY_SIGN.put(op.sign, op);
            }
        }

        Op(String sign) {
            this.sign = sign;
            System.out.println("made " + name() + ordinal());
        }
    }

    public static void main(String[] args) {
        System.out.println(Op.class.isEnum() + " before initialisation");
        System.out.println(Op.BY_SIGN + " " + Op.valueOf("TIMES").applyAsInt(6, 7) + " " + (Op.values() != Op.values()));
        System.out.println(Op.PLUS.getClass() + " " + Op.PLUS.getClass().isEnum() + " " + Op.PLUS.getDeclaringClass());
        System.out.println(EnumSet.complementOf(EnumSet.range(Thread.State.RUNNABLE, Thread.State.WAITING)));
        System.out.println(new EnumMap<>(Map.of(Op.TIMES, 2, Op.PLUS, 1)) + " " + Op.PLUS.compareTo(Op.TIMES));
        try {
            Op.valueOf("MINUS");
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }
}
