/** Throws and catches an exception, and then runs until its input ends. */
public class Waits {
    public static void main(String[] args) throws Exception {
        try {
            throw new java.io.EOFException();
        } catch (java.io.EOFException expected) {
            System.out.println("running");
        }
        System.in.read();
        System.out.println("done");
    }
}
