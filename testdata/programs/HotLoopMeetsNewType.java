public class HotLoopMeetsNewType {
    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        @Override
        public int area() {
            return side * side;
        }
    }

    record Strip(int length) implements Shape {
        @Override
        public int area() {
            return length;
        }
    }

    static long measure(Object[] shapes, int rounds) {
        long total = 0;
        double scale = 1;
        for (int i = 0; i < rounds; i++) {
            Object next = shapes[i < rounds - 50 ? 0 : i % shapes.length];
            try {
                total += i + ((Shape) next).area() * (next instanceof Square ? 2L : 3L);
            } catch (ClassCastException e) {
                scale *= 1.5;
            }
        }
        return total + (long) scale;
    }

    public static void main(String[] args) {
        System.out.println(measure(new Object[] {new Square(3)}, 150_000));
        System.out.println(measure(new Object[] {new Square(4), new Strip(5)}, 100_000));
        System.out.println(measure(new Object[] {new Strip(1), (Shape) () -> 7, new Square(2), "not a shape"}, 100_000));
    }
}
