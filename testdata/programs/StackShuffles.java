public class StackShuffles {
    int number;
    long wide;
    double real;
    String text = "";
    static long counter;
    static StringBuilder order = new StringBuilder();

    static int note(int n) {
        order.append(n);
        return n;
    }

    static long unusedLong() {
        return counter++;
    }

    StackShuffles self() {
        order.append('s');
        return this;
    }

    public static void main(String[] args) {
        StackShuffles s = new StackShuffles();
        int[] ints = {5, 6, 7};
        long[] longs = {1L << 33, -2};
        double[] doubles = {0.5};
        byte[] bytes = {127};
        String[] strings = {"a"};
        int a = s.number = ints[0] = 9;
        long b = s.wide = longs[1] = counter = 1L << 35;
        double c = s.real = doubles[0] += 2;
        System.out.println(a + " " + b + " " + c);
        System.out.println(s.self().number++ + " " + ++s.self().wide + " " + s.real-- + " " + (s.text += 1.5f));
        System.out.println(ints[note(1)]++ + " " + --longs[note(0)] + " " + longs[1]-- + " " + bytes[0]++ + " " + bytes[0]);
        System.out.println(strings[0] += strings[0] += "b");
        int i = 0;
        ints[i++] = ints[i++] + i++ * i;
        i = i++ + ++i;
        i += i -= i *= 2;
        ints[note(2)] = ints[note(0)] = note(3);
        unusedLong();
        Integer boxed = 1;
        Long[] boxes = {7L};
        System.out.println(i + " " + java.util.Arrays.toString(ints) + " " + order + " " + counter + " " + boxed++ + boxes[0]++ + boxes[0]);
        System.out.println(new StringBuilder(i > 0 ? new String(a > 0 ? "x" : "y") : new StringBuilder().append(b < 0 ? 1 : 2.0).toString()));
    }
}
