// options: -Xmx32m
import java.util.Random;

public class HeavyGarbage {
    static final class Tree {
        Tree left, right;
        long[] payload;

        Tree(int depth) {
            if (depth > 0) {
                left = new Tree(depth - 1);
                right = new Tree(depth - 1);
            } else {
                payload = new long[] {depth, 1L << 40, 3};
            }
        }

        long sum() {
            return payload != null ? payload[1] + payload[2] : left.sum() + right.sum();
        }
    }

    record Link(Link next, int value) {}

    public static void main(String[] args) {
        Random random = new Random(1);
        Tree old = new Tree(11);
        Object[] slots = new Object[5000];
        int[] hashes = new int[slots.length];
        Link chain = null;
        for (int i = 0; i < 60_000; i++) {
            int slot = random.nextInt(slots.length);
            if (slots[slot] != null && slots[slot].hashCode() != hashes[slot]) {
                throw new AssertionError("an identity hash changed");
            }
            slots[slot] = new byte[i % 10_000 == 0 ? 1 << 20 : random.nextInt(900)];
            hashes[slot] = slots[slot].hashCode();
            chain = new Link(chain, i);
            if (i % 100 == 0) {
                Tree parent = old;
                for (int level = 0; level < 7; level++) {
                    parent = random.nextBoolean() ? parent.left : parent.right;
                }
                parent.left = new Tree(3);
            }
        }
        long total = 0;
        for (; chain != null; chain = chain.next()) {
            total += chain.value();
        }
        for (Object slot : slots) {
            total += slot == null ? 0 : ((byte[]) slot).length;
        }
        System.out.println(old.sum() + " " + total);
    }
}
