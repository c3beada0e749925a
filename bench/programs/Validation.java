import java.util.ArrayList;
import java.util.List;

/** Imports rows, many of them bad: throwing, wrapping and catching exceptions, with finally blocks. */
public class Validation {
    static class BadRow extends Exception {
        BadRow(String message, Throwable cause) {
            super(message, cause);
        }
    }

    static final class Transaction implements AutoCloseable {
        static int rolledBack;
        boolean committed;

        @Override
        public void close() {
            if (!committed) {
                rolledBack++;
            }
        }
    }

    static int age(String field) {
        int age = Integer.parseInt(field);
        if (age > 120) {
            throw new IllegalArgumentException("too old: " + age);
        }
        return age;
    }

    static int load(String row) throws BadRow {
        try (Transaction transaction = new Transaction()) {
            int age = age(row.substring(row.indexOf(',') + 1));
            transaction.committed = true;
            return age;
        } catch (IllegalArgumentException e) {
            throw new BadRow(row, e);
        }
    }

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            rows.add("person" + i + "," + (i % 7 == 0 ? "unknown" : i % 150));
        }
        long checksum = 0;
        for (int round = 0; round < 3000; round++) {
            for (String row : rows) {
                try {
                    checksum += load(row);
                } catch (BadRow e) {
                    checksum += e.getCause().getMessage().length();
                }
            }
        }
        System.out.println(checksum + " " + Transaction.rolledBack);
    }
}
