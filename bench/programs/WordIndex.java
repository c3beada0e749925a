import java.util.*;

/** Builds an inverted index of generated documents and queries it: hash maps, lists, boxing and strings. */
public class WordIndex {
    static String document(Random random, String[] vocabulary) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 150; i++) {
            String word = vocabulary[random.nextInt(1 + random.nextInt(vocabulary.length))];
            text.append(i % 12 == 0 ? word.toUpperCase(Locale.ROOT) : word).append(' ');
        }
        return text.toString();
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        String[] vocabulary = new String[5000];
        Arrays.setAll(vocabulary, i -> Long.toString(i * 2654435761L % 100_000_007, 36));
        long checksum = 0;
        for (int round = 0; round < 20; round++) {
            Map<String, List<Integer>> index = new HashMap<>();
            Map<String, Integer> counts = new HashMap<>();
            for (int id = 0; id < 1500; id++) {
                Set<String> seen = new HashSet<>();
                for (String token : document(random, vocabulary).split(" ")) {
                    String word = token.toLowerCase(Locale.ROOT);
                    counts.merge(word, 1, Integer::sum);
                    if (seen.add(word)) {
                        index.computeIfAbsent(word, w -> new ArrayList<>()).add(id);
                    }
                }
            }
            for (int query = 0; query < 1000; query++) {
                Set<Integer> hits = new HashSet<>(index.getOrDefault(vocabulary[query], List.of()));
                hits.retainAll(new HashSet<>(index.getOrDefault(vocabulary[query + 1], List.of())));
                checksum = checksum * 31 + hits.hashCode();
            }
            checksum += counts.hashCode();
        }
        System.out.println(checksum);
    }
}
