import java.util.*;

/** Writes and parses JSON: characters, string builders, switches and type tests. */
public class JsonRoundTrip {
    private final String text;
    private int at;

    JsonRoundTrip(String text) {
        this.text = text;
    }

    private boolean accept(char expected) {
        while (Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        if (text.charAt(at) != expected) {
            return false;
        }
        at++;
        return true;
    }

    Object value() {
        if (accept('{')) {
            Map<Object, Object> object = new LinkedHashMap<>();
            while (!accept('}')) {
                Object key = value();
                accept(':');
                object.put(key, value());
                accept(',');
            }
            return object;
        }
        if (accept('[')) {
            List<Object> array = new ArrayList<>();
            while (!accept(']')) {
                array.add(value());
                accept(',');
            }
            return array;
        }
        return accept('"') ? string() : literal();
    }

    private String string() {
        StringBuilder result = new StringBuilder();
        for (char c; (c = text.charAt(at++)) != '"'; ) {
            result.append(c != '\\' ? c : text.charAt(at++) == 'n' ? '\n' : text.charAt(at - 1));
        }
        return result.toString();
    }

    private Object literal() {
        int start = at;
        while (",]} ".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        return switch (word) {
            case "true" -> true;
            case "false" -> false;
            default -> word.contains(".") ? (Object) Double.valueOf(word) : (Object) Long.valueOf(word);
        };
    }

    static void write(Object value, StringBuilder out) {
        if (value instanceof Map<?, ?> object) {
            out.append('{');
            object.forEach((key, member) -> {
                write(key, out);
                write(member, out.append(": "));
                out.append(", ");
            });
            out.append('}');
        } else if (value instanceof List<?> array) {
            out.append('[');
            for (Object element : array) {
                write(element, out);
                out.append(',');
            }
            out.append(']');
        } else if (value instanceof String string) {
            out.append('"').append(string.replace("\"", "\\\"").replace("\n", "\\n")).append('"');
        } else {
            out.append(value);
        }
    }

    public static void main(String[] args) {
        List<Object> people = new ArrayList<>();
        for (long id = 0; id < 500; id++) {
            people.add(new TreeMap<>(Map.of("id", id * 7919, "name", "Person \"" + id + "\"\nof somewhere", "active", id % 3 == 0,
                "balance", id * 12.25, "tags", List.of("red", "green", id), "address", Map.of("street", id + " Long Road"))));
        }
        Object document = people;
        long checksum = 0;
        for (int round = 0; round < 1000; round++) {
            StringBuilder out = new StringBuilder();
            write(document, out);
            document = new JsonRoundTrip(out.toString()).value();
            checksum = checksum * 31 + out.length();
        }
        System.out.println(checksum + " " + document.hashCode());
    }
}
