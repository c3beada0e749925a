public class Clock {
    public static void main(String[] args) throws InterruptedException {
        String state = "ticking";
        while (state != null) {
            Thread.sleep(20);
        }
    }
}
