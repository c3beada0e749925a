import java.util.List;

public class Walk {
    static int twice(int n) {
        return 2 * n;
    }

    static void fail() {
        throw new IllegalStateException();
    }

    public static void main(String[] args) {
        int answer = twice(21);
        List.of(7).forEach(n -> {
            System.out.println(n);
        });
        try {
            fail();
        } catch (IllegalStateException expected) {
            System.out.println(answer);
        }
    }
}
