public class Switches {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static int dense(int n) {
        int total = 0;
        switch (n) {
            case -2: total += 1;
            case -1: total += 2; break;
            case 0: return 100;
            default: total += 4;
            case 2: total += 8;
            case 3: total += 16;
        }
        return total;
    }

    static String sparse(int n) {
        return switch (n) {
            case Integer.MIN_VALUE -> "least";
            case -1000, 1000 -> "thousand";
            case 0 -> "zero";
            case 77_777 -> "sevens";
            case Integer.MAX_VALUE -> "greatest";
            default -> "other";
        };
    }

    static int atTheEdges(int n) {
        int high = switch (n) {
            case Integer.MAX_VALUE - 2 -> 1;
            case Integer.MAX_VALUE - 1 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> 0;
        };
        return high + switch (n) {
            case Integer.MIN_VALUE -> 10;
            case Integer.MIN_VALUE + 1 -> 20;
            case Integer.MIN_VALUE + 2 -> 30;
            default -> {
                try {
                    yield 100 / n;
                } catch (ArithmeticException e) {
                    yield -1;
                }
            }
        };
    }

    static int colliding(String word) {
        switch (word) {
            case "Aa": return 1;
            case "BB": return 2;
            case "": return 3;
            default: return 4;
        }
    }

    public static void main(String[] args) {
        for (int n : new int[] {Integer.MIN_VALUE, Integer.MIN_VALUE + 2, -1000, -3, -2, -1, 0, 1, 2, 3, 4, 77_777, Integer.MAX_VALUE}) {
            switch (n) {
                default: System.out.println(dense(n) + " " + sparse(n) + " " + atTheEdges(n));
            }
        }
        for (String word : new String[] {"Aa", "BB", "C#", ""}) {
            System.out.println(colliding(word));
        }
        rows:
        for (Suit suit : Suit.values()) {
            for (char c = 'a'; ; c++) {
                switch (suit) {
                    case CLUBS: continue rows;
                    case SPADES: break rows;
                    default: if (c == 'c') continue rows;
                }
                System.out.println(suit + " " + c);
            }
        }
    }
}
