public class InitialisationCycle {
    static class Shape {
        static final Shape UNIT = new Square();
    }

    static class Square extends Shape {
        static final Object NAME = "square";
    }

    public static void main(String[] args) {
        Thread shape = new Thread(() -> Shape.UNIT.hashCode(), "shape"), square = new Thread(() -> Square.NAME.hashCode(), "square");
        shape.start();
        square.start();
    }
}
