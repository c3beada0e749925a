// jdk: 21
import java.util.Arrays;

public class PatternSwitches {
    sealed interface Shape {}

    enum Unit implements Shape { DOT, DASH }

    record Circle(double radius) implements Shape {}

    record Pair(Shape first, Shape second) implements Shape {}

    static String describe(Object value) {
        return switch (value) {
            case null -> "nothing";
            case Unit unit when unit == Unit.DOT -> "dot";
            case Circle(double radius) when radius > 1 -> "big " + radius;
            case Pair(Circle(var radius), Unit unit) -> radius + " with " + unit;
            case Shape shape -> "shape " + shape;
            case int[] numbers -> "ints " + numbers.length;
            case CharSequence text when text.isEmpty() -> "empty";
            default -> "other";
        };
    }

    public static void main(String[] args) {
        for (Object value : Arrays.asList(null, Unit.DOT, Unit.DASH, new Circle(2), new Circle(1), new Pair(new Circle(3), Unit.DASH),
                new Pair(null, null), new int[2], "", 5)) {
            System.out.println(describe(value));
        }
    }
}
