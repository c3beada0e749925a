import java.util.SplittableRandom;

/** Updates an immutable balanced tree and keeps recent versions: allocation, with objects of mixed lifetimes. */
public class PersistentMaps {
    record Node(int key, long value, Node left, Node right, int height) {
        Node with(Node newLeft, Node newRight) {
            return new Node(key, value, newLeft, newRight, 1 + Math.max(heightOf(newLeft), heightOf(newRight)));
        }
    }

    static int heightOf(Node node) {
        return node == null ? 0 : node.height;
    }

    static Node rotateRight(Node n) {
        return n.left.with(n.left.left, n.with(n.left.right, n.right));
    }

    static Node rotateLeft(Node n) {
        return n.right.with(n.with(n.left, n.right.left), n.right.right);
    }

    static Node balance(Node n) {
        int lean = heightOf(n.left) - heightOf(n.right);
        if (lean > 1) {
            return rotateRight(heightOf(n.left.left) >= heightOf(n.left.right) ? n : n.with(rotateLeft(n.left), n.right));
        }
        if (lean < -1) {
            return rotateLeft(heightOf(n.right.right) >= heightOf(n.right.left) ? n : n.with(n.left, rotateRight(n.right)));
        }
        return n;
    }

    static Node add(Node n, int key, long amount) {
        if (n == null) {
            return new Node(key, amount, null, null, 1);
        }
        if (key == n.key) {
            return new Node(key, n.value + amount, n.left, n.right, n.height);
        }
        return balance(key < n.key ? n.with(add(n.left, key, amount), n.right) : n.with(n.left, add(n.right, key, amount)));
    }

    static long sum(Node n) {
        return n == null ? 0 : sum(n.left) + n.value * n.height + sum(n.right);
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(3);
        Node[] history = new Node[20_000];
        Node current = null;
        for (int i = 0; i < 2_000_000; i++) {
            current = add(current, random.nextInt(50_000), i);
            history[i % history.length] = current;
        }
        System.out.println(sum(current) + " " + sum(history[0]));
    }
}
