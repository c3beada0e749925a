public class HotLoopMeetsFault {
    static class Cell {
        int value = 1;
    }

    static int stores;

    static int read(Cell cell, int[] table, int index, int divisor, Object[] sink, Object item) {
        stores++;
        sink[0] = item;
        return cell.value + table[index] / divisor + new int[divisor % 4].length;
    }

    static void fillPast(int[] table, int limit) {
        for (int i = 0; i < limit; i++) {
            table[i] += i;
        }
    }

    public static void main(String[] args) {
        Cell cell = new Cell();
        int[] table = {10, 20, 30, 40};
        String[] sink = new String[1];
        long total = 0;
        for (int i = 0; i < 120_000; i++) {
            int fault = i - 119_000;
            try {
                total += read(fault == 1 ? null : cell, table, fault == 2 ? -1 : i & 3, fault == 3 ? 0 : fault == 4 ? -1 : 5, sink, fault == 5 ? cell : "text");
            } catch (RuntimeException e) {
                StackTraceElement[] trace = e.getStackTrace();
                System.out.println(e.getClass().getName() + " " + trace[0] + " " + trace[1] + " " + total + " " + stores);
            }
        }
        int[] large = new int[1000];
        try {
            for (int limit = 800; ; limit++) {
                fillPast(large, limit);
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " " + java.util.Arrays.hashCode(large));
        }
    }
}
