import java.util.*;

public class Containers {
    record Colliding(int id) implements Comparable<Colliding> {
        @Override
        public int hashCode() {
            return id % 2;
        }

        @Override
        public int compareTo(Colliding other) {
            return id - other.id;
        }
    }

    public static void main(String[] args) {
        Random random = new Random(7);
        List<Collection<Integer>> all = List.of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(), new HashSet<>(),
            new LinkedHashSet<>(), new TreeSet<>(Comparator.reverseOrder()), new PriorityQueue<>(), new Vector<>());
        for (Collection<Integer> c : all) {
            for (int i = 0; i < 600; i++) {
                if (random.nextInt(3) > 0) {
                    c.add(random.nextInt(200));
                } else {
                    c.remove(random.nextInt(200));
                }
            }
            c.removeIf(n -> n % 7 != 0);
            System.out.println(c.getClass().getSimpleName() + c);
        }
        Map<Colliding, Integer> bins = new HashMap<>();
        for (int i = 0; i < 200; i++) {
            bins.merge(new Colliding(i % 60), i, Integer::sum);
        }
        System.out.println(new TreeMap<>(bins).subMap(new Colliding(10), new Colliding(14)));
        Map<String, Integer> recent = new LinkedHashMap<>(4, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) {
                return size() > 3;
            }
        };
        for (String key : "a b c a d b e".split(" ")) {
            recent.compute(key, (k, n) -> n == null ? 1 : n + 1);
        }
        List<Integer> list = new ArrayList<>(all.get(0));
        Collections.shuffle(list, random);
        Collections.rotate(list, 3);
        list.subList(1, 9).sort(null);
        BitSet bits = new BitSet();
        list.forEach(bits::set);
        Map<Object, Integer> identities = new IdentityHashMap<>();
        list.forEach(n -> identities.put(new Object(), n));
        System.out.println(recent + " " + list + " " + bits + " " + identities.size());
        List<Runnable> misuses = List.of(() -> list.forEach(list::add), () -> List.of(1).add(2), () -> Set.of(1, 1),
            () -> list.get(-1), () -> new ArrayDeque<>().pop(), () -> new TreeSet<Object>().add(new Object()));
        for (Runnable misuse : misuses) {
            try {
                misuse.run();
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
    }
}
