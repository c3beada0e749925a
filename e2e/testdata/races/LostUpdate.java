public class LostUpdate {
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Runnable add = () -> {
            for (int i = 0; i < 10; i++) {
                count++;
            }
        };
        Thread a = new Thread(add), b = new Thread(add);
        a.start();
        b.start();
        a.join();
        b.join();
        if (count != 20) {
            throw new AssertionError("counted " + count);
        }
    }
}
