public class NullMessages {
    NullMessages next;
    long[] longs;
    static String[][] grid = new String[2][2];

    static NullMessages none(int ignored, String also) {
        return null;
    }

    public static void main(String[] args) {
        NullMessages node = new NullMessages();
        Object lock = null;
        Integer boxed = null;
        RuntimeException absent = null;
        int row = 1;
        Runnable[] faults = {() -> node.next.next = node, () -> node.longs[0]++, () -> System.out.println(node.longs.length),
            () -> grid[row][0].length(), () -> none(1, "").next.toString(), () -> System.out.println(boxed + 1),
            () -> ((Runnable) lock).run(), () -> node.longs[1] = 2, () -> (row > 0 ? node.next : node).hashCode(),
            () -> { synchronized (lock) { node.next = node; } }, () -> { throw absent; },
            () -> { throw new NullPointerException(); }, () -> "text".contains(null)};
        for (Runnable fault : faults) {
            try {
                fault.run();
            } catch (NullPointerException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
