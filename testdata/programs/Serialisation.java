import java.io.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

public class Serialisation {
    static class Plain {
        String origin = "constructed again";
    }

    static class Node extends Plain implements Serializable {
        static final long[] TABLE = {1};
        int id;
        double weight;
        Node next;
        transient String cache;
        Object payload;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            cache = "restored " + id;
        }
    }

    record Pair(String key, long[] values) implements Serializable {}

    static byte[] write(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    static Object read(byte[] bytes) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }

    public static void main(String[] args) throws Exception {
        Node node = new Node();
        node.id = 7;
        node.weight = -0.25;
        node.origin = "changed";
        node.next = node;
        node.payload = new TreeMap<>(Map.of("state", Thread.State.NEW, "list", new ArrayList<>(List.of(1.5f, 'c'))));
        byte[] bytes = write(node);
        Node copy = (Node) read(bytes);
        System.out.println(Arrays.hashCode(bytes) + " " + ObjectStreamClass.lookup(Node.class).getSerialVersionUID());
        System.out.println(List.of(copy.origin, copy.cache, copy.weight, copy.next == copy, copy.payload));
        System.out.println(((Pair) read(write(new Pair("k", new long[] {1L << 60})))).values()[0]);
        System.out.println(Arrays.deepToString((Object[]) read(write(new Object[] {new float[] {1.5f}, new double[] {-2}}))));
        int step = 3;
        System.out.println(((IntUnaryOperator) read(write((IntUnaryOperator & Serializable) n -> n + step))).applyAsInt(4));
        try {
            write(new Plain());
        } catch (NotSerializableException e) {
            System.out.println(e);
        }
    }
}
