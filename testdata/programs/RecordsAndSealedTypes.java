import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;

public class RecordsAndSealedTypes {
    sealed interface Expr permits Num, Add, Neg {}

    record Num(double value) implements Expr {
        Num {
            if (Double.isInfinite(value)) {
                throw new IllegalArgumentException("infinite");
            }
        }
    }

    record Add(Expr left, Expr right) implements Expr {}

    record Neg(Expr of) implements Expr {}

    record Everything<T>(boolean z, byte b, char c, short s, long l, float f, List<T> items) {}

    static double eval(Expr e) {
        if (e instanceof Add add) {
            return eval(add.left()) + eval(add.right());
        }
        return e instanceof Neg neg ? -eval(neg.of()) : ((Num) e).value();
    }

    public static void main(String[] args) throws Exception {
        Expr tree = new Add(new Num(1.5), new Neg(new Num(4)));
        System.out.println(tree + " = " + eval(tree) + " " + tree.hashCode() + " " + tree.equals(new Add(new Num(1.5), null)));
        System.out.println(new Num(Double.NaN).equals(new Num(Double.NaN)) + " " + new Num(0).equals(new Num(-0.0)));
        Everything<String> all = new Everything<>(true, (byte) -1, 'c', (short) 2, 1L << 40, 0.5f, List.of("x"));
        System.out.println(all + " " + all.hashCode());
        for (RecordComponent part : Everything.class.getRecordComponents()) {
            System.out.println(part + " " + part.getGenericType() + " " + part.getAccessor().invoke(all));
        }
        System.out.println(Expr.class.isSealed() + Arrays.toString(Expr.class.getPermittedSubclasses()) + Num.class.isRecord()
            + Num.class.getPermittedSubclasses() + String.class.getRecordComponents());
        var value = Num.class.getDeclaredField("value");
        value.setAccessible(true);
        try {
            value.set(new Num(1), 2.0);
        } catch (IllegalAccessException e) {
            System.out.println(e.getMessage());
        }
        try {
            new Num(1 / 0.0);
        } catch (IllegalArgumentException e) {
            e.printStackTrace(System.out);
        }
    }
}
