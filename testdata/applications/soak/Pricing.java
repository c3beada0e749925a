import java.util.stream.LongStream;

/** What the soak swaps. Every version gives the same answers. */
class Pricing {
    static long price(int slot, int quantity) {
        long unit = 100 + slot;
        return LongStream.range(0, quantity).map(i -> unit + i).sum();
    }

    static String receipt(int customer, long total) {
        return "customer " + customer + " owes " + total;
    }
}
