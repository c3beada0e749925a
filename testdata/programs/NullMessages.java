import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The messages of NullPointerExceptions, each after the name of the method that threw it. */
public class NullMessages {
    static class Node {
        static Node root;
        Node next;
        Node[] children;
        long weight;
        int index;

        Node find(String name, Object[] keys, StringBuilder log, long limit, Integer boxed) {
            return null;
        }

        private void hidden() {}

        void own() {
            next.next = this;
        }
    }

    static Node loop() {
        Node node = new Node();
        node.next = node;
        node.children = new Node[] {node, null};
        return node;
    }

    static <T> T nothing() {
        return null;
    }

    static int one() {
        return 1;
    }

    static int parameter(long before, String text) {
        return text.length();
    }

    static int overwritten(String text) {
        text = nothing();
        return text.length();
    }

    static int overwrittenOnOnePath(String text, boolean change) {
        if (change) {
            text = nothing();
        }
        return text.length();
    }

    static int overwrittenOnFirstPath(String text, boolean change) {
        if (change) {
            text = nothing();
        } else {
            one();
        }
        return text.length();
    }

    static void overwrittenLater(String text) {
        while (text.length() > 0) {
            text = text.substring(1);
        }
    }

    static void afterLoop(String text, int n) {
        for (; n > 0; n--) {
            text = nothing();
        }
        text.length();
    }

    static int inHandler(String text) {
        try {
            text = nothing();
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            return text.length();
        }
    }

    static void incremented(Node[] nodes, int i) {
        i++;
        nodes[i].index = 0;
    }

    static void locked(Object lock) {
        synchronized (lock) {
            one();
        }
    }

    static void report(Runnable... cases) {
        for (Runnable action : cases) {
            try {
                action.run();
                System.out.println("nothing was thrown");
            } catch (NullPointerException e) {
                System.out.println(e.getStackTrace()[0].getMethodName() + ": " + e.getMessage());
            }
        }
    }

    public static void main(String[] args) {
        Node node = loop(), none = null;
        int[] ints = null, indexes = {1, 0};
        long[] longs = null;
        boolean[] flags = null;
        double[][] grid = new double[300][];
        report(
                () -> ints[0]++,
                () -> longs[0] = 1,
                () -> flags[0] = true,
                () -> System.out.println(flags[0]),
                () -> System.out.println(ints.length),
                () -> grid[7][0] = 1,
                () -> grid[200][0] = 1,
                () -> grid[one()][0] = 1,
                () -> grid[one() + 1][0] = 1,
                () -> grid[indexes[indexes[1]]][0] = 1,
                () -> grid[node.next.index][0] = 1,
                () -> none.weight = 1,
                () -> none.weight++,
                () -> none.hidden(),
                () -> Node.root.next = null,
                () -> node.next.children[1].index++,
                () -> node.next.next.next.next.next.next.children[1].index++,
                () -> node.children[0].children[0].children[0].children[1].index++,
                () -> loop().children[1].own(),
                () -> new Node().own(),
                () -> new Node().next.own(),
                () -> none.find("", null, null, 0, 0),
                () -> node.find("", null, null, 0, 0).index++,
                () -> NullMessages.<String>nothing().length(),
                () -> NullMessages.<List<String>>nothing().add(""),
                () -> NullMessages.<StringBuilder>nothing().append(""),
                () -> NullMessages.<String[]>nothing().clone(),
                () -> System.out.println(1 + NullMessages.<Integer>nothing()),
                () -> ((Supplier<Object>) () -> null).get().hashCode(),
                () -> ((Node) null).own(),
                () -> (one() > 0 ? none : node).own(),
                () -> (one() > 0 ? node : none).children[1].own(),
                () -> { throw NullMessages.<Error>nothing(); },
                () -> { throw new NullPointerException(); },
                () -> { throw new NullPointerException("its own"); },
                () -> parameter(0, null),
                () -> overwritten(""),
                () -> overwrittenOnOnePath(null, false),
                () -> overwrittenOnFirstPath(null, false),
                () -> overwrittenLater(null),
                () -> afterLoop(null, 0),
                () -> inHandler(""),
                () -> incremented(node.children, 0),
                () -> locked(null),
                () -> ((Consumer<Node>) Node::own).accept(null),
                () -> System.arraycopy(null, 0, indexes, 0, 0),
                () -> Objects.requireNonNull(none));
    }
}
