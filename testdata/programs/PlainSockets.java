// options: -Djdk.net.usePlainSocketImpl -Djdk.net.usePlainDatagramSocketImpl

/** The same on JDK 17's older sockets. */
public class PlainSockets {
    public static void main(String[] args) throws Exception {
        Sockets.main(args);
    }
}
