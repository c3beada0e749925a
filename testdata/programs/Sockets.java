import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;

/** Blocking sockets on loopback: data, options, timeouts, and closing under a blocked thread. */
public class Sockets {
    static final InetAddress HERE = InetAddress.getLoopbackAddress();

    static void show(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    static <T> FutureTask<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    static void closeSoon(Closeable resource) {
        start(() -> {
            Thread.sleep(30);
            resource.close();
            return null;
        });
    }

    public static void main(String[] args) throws Exception {
        show("name", () -> InetAddress.getByName("localhost") + " " + InetAddress.getByAddress(HERE.getAddress()).getHostName());
        NetworkInterface loopback = NetworkInterface.getByInetAddress(HERE);
        show("interface", () -> loopback + " " + loopback.isUp() + loopback.isLoopback() + loopback.getMTU() + loopback.getHardwareAddress() + loopback.getInterfaceAddresses());
        show("listed", () -> NetworkInterface.networkInterfaces().anyMatch(loopback::equals) + " " + NetworkInterface.getByName("none"));
        streams();
        datagrams();
    }

    static void streams() throws Exception {
        ServerSocket server = new ServerSocket(0, 5, HERE);
        int port = server.getLocalPort();
        show("taken", () -> new ServerSocket(port, 5, HERE));
        server.setSoTimeout(10);
        show("nobody calls", server::accept);
        server.setSoTimeout(0);
        try (Socket client = new Socket(HERE, port); Socket peer = server.accept()) {
            show("ends", () -> peer.getInetAddress() + " " + client.getLocalAddress() + " " + (peer.getPort() == client.getLocalPort()));
            client.setTcpNoDelay(true);
            client.setSoLinger(true, 7);
            client.setSendBufferSize(30_000);
            client.setTrafficClass(0x10);
            client.setOption(jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE, 99);
            show("options", () -> List.of(client.getTcpNoDelay(), client.getSoLinger(), peer.getSoLinger(), client.getSendBufferSize(),
                    client.getKeepAlive(), client.getTrafficClass(), client.getOption(jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE)));
            byte[] data = new byte[1 << 20];
            Arrays.fill(data, 1000, 900_000, (byte) 7);
            start(() -> {
                client.getOutputStream().write(data);
                client.shutdownOutput();
                return null;
            });
            show("megabyte", () -> Arrays.equals(data, peer.getInputStream().readAllBytes()));
            client.setSoTimeout(10);
            show("silence", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            client.setOOBInline(true);
            peer.sendUrgentData(9);
            show("urgent", () -> client.getInputStream().read() + " " + client.getInputStream().available());
            InputStream in = client.getInputStream();
            closeSoon(client);
            show("closed while reading", in::read);
        }
        try (Socket client = new Socket()) {
            client.connect(server.getLocalSocketAddress(), 60_000);
            Socket peer = server.accept();
            peer.setSoLinger(true, 0);
            peer.close();
            show("reset", () -> client.getInputStream().read());
            show("broken", () -> {
                client.getOutputStream().write(1);
                return "written";
            });
        }
        closeSoon(server);
        try {
            server.accept();
        } catch (SocketException e) {
            System.out.println("closed while accepting: " + e.getMessage().replace(" is ", " "));
        }
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(HERE, 0));
            show("refused", () -> new Socket(HERE, deaf.getLocalPort()));
        }
    }

    static void datagrams() throws Exception {
        try (DatagramSocket a = new DatagramSocket(0, HERE); MulticastSocket b = new MulticastSocket(new InetSocketAddress(HERE, 0))) {
            for (String text : List.of("a long message", "")) {
                a.send(new DatagramPacket(text.getBytes(), text.length(), b.getLocalSocketAddress()));
                DatagramPacket packet = new DatagramPacket(new byte[8], 2, 6);
                b.receive(packet);
                show("packet", () -> new String(packet.getData(), 2, packet.getLength()) + " " + packet.getSocketAddress().equals(a.getLocalSocketAddress()));
            }
            b.setTimeToLive(3);
            b.setOption(StandardSocketOptions.IP_MULTICAST_LOOP, false);
            b.setNetworkInterface(NetworkInterface.getByInetAddress(HERE));
            show("multicast", () -> b.getTimeToLive() + " " + b.getOption(StandardSocketOptions.IP_MULTICAST_LOOP) + " " + b.getNetworkInterface().getName() + " " + a.getBroadcast());
            Callable<?> receive = () -> {
                a.receive(new DatagramPacket(new byte[1], 1));
                return "received";
            };
            a.setSoTimeout(10);
            show("no packet", receive);
            a.setSoTimeout(0);
            b.connect(b.getLocalSocketAddress()); // so that it refuses the others
            a.connect(b.getLocalSocketAddress());
            a.send(new DatagramPacket(new byte[1], 1));
            show("unreachable", receive);
            a.disconnect();
            closeSoon(a);
            show("closed while receiving", receive);
        }
    }
}
