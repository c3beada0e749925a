public class LockOrder {
    static int transfers;

    static void transfer(Object from, Object to) {
        synchronized (from) {
            synchronized (to) {
                transfers++;
            }
        }
    }

    public static void main(String[] args) {
        Object a = new Object(), b = new Object();
        Thread there = new Thread(() -> transfer(a, b), "there"), back = new Thread(() -> transfer(b, a), "back");
        there.start();
        back.start();
    }
}
