/** Has enough in the old space for the kernel to be asked which pages change. */
public class Hoard {
    static final long[][] blocks = new long[14][500_000];

    static void touch(int round) {
        for (long[] block : blocks) {
            block[round * 50_021] += System.nanoTime();
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 6; round++) {
            touch(round);
            if (round == 2) {
                blocks[8] = new long[400_000];
                System.gc();
            }
        }
    }
}
