// options: -Djava.rmi.server.hostname=127.0.0.1
import java.net.InetAddress;
import java.net.ServerSocket;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.server.UnicastRemoteObject;

public class RemoteCalls {
    public interface Divider extends Remote {
        int divide(int a, int b) throws RemoteException;
    }

    public static void main(String[] args) throws Exception {
        Divider local = (a, b) -> a / b;
        Divider stub = (Divider) UnicastRemoteObject.exportObject(local, 0, null, port -> new ServerSocket(port, 5, InetAddress.getLoopbackAddress()));
        try {
            System.out.println(stub.divide(60, 3));
            stub.divide(1, 0);
        } catch (ArithmeticException e) {
            System.out.println(e);
        } finally {
            UnicastRemoteObject.unexportObject(local, true);
        }
    }
}
