public class StringConcatenation {
    record Silent() {
        @Override
        public String toString() {
            return null;
        }
    }

    static String join(byte b, short s, char c, int i, long l, float f, double d, boolean z, Object o, String t) {
        return b + "," + s + c + i + '\u0001' + l + "\u0002" + f + d + z + o + t;
    }

    public static void main(String[] args) {
        System.out.println(join((byte) -1, (short) 300, 'x', Integer.MIN_VALUE, Long.MIN_VALUE, 1e10f, 1e-5, true, null, null));
        System.out.println(join((byte) 0, (short) 0, 'Ж', 0, 0, Float.NaN, -0.0, false, new Silent(), "é"));
        String text = null;
        text += null;
        text += 1 + 2;
        text = 1 + 2 + text + 1 + 2;
        char letter = 'a';
        System.out.println(text + (letter + 1) + letter + "" + (char) (letter + 1));
        int total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += ("item " + i + (i == 19_990 ? 'Ω' : ':')).hashCode();
        }
        System.out.println(total);
    }
}
