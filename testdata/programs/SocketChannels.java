import static java.nio.channels.SelectionKey.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;

/** Selectors, Unix-domain sockets and asynchronous channels. */
public class SocketChannels {
    static final SocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    /** Blocking writes send everything, and a lingering close lets the reader run. */
    static void largeTransfers() throws Exception {
        byte[] data = new byte[700_001];
        java.util.Arrays.fill(data, 300_000, 600_000, (byte) 1);
        Path file = Files.createTempFile("large", null);
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT); SocketChannel peer = SocketChannel.open(server.getLocalAddress());
                FileChannel source = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer[] parts = {ByteBuffer.allocate(400_000), ByteBuffer.allocate(400_000)};
            System.out.println(source.write(new ByteBuffer[] {bytes("x"), ByteBuffer.wrap(data)}) + " " + source.position(0).read(parts));
            FutureTask<byte[]> received = new FutureTask<>(Channels.newInputStream(peer)::readAllBytes);
            new Thread(received).start();
            try (SocketChannel client = server.accept()) {
                client.setOption(StandardSocketOptions.SO_LINGER, 600).setOption(StandardSocketOptions.SO_SNDBUF, 200_000);
                System.out.println(client.write(new ByteBuffer[] {parts[0].flip(), parts[1].flip()}) + " " + source.transferTo(1, data.length, client));
            }
            java.util.zip.CRC32 sum = new java.util.zip.CRC32();
            sum.update(received.get());
            System.out.println(sum.getValue());
        }
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer buffer = ByteBuffer.allocate(64);
        try (Selector selector = Selector.open(); ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT); SocketChannel client = SocketChannel.open()) {
            SelectionKey accepting = server.configureBlocking(false).register(selector, OP_ACCEPT);
            System.out.println(selector.selectNow() + " " + selector.select(10) + " " + server.accept());
            CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS).execute(selector::wakeup);
            System.out.println("woken with " + selector.select());
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            System.out.println(selector.select() + " " + accepting.isAcceptable());
            selector.selectedKeys().clear();
            try (SocketChannel peer = server.accept()) {
                while (!client.finishConnect()) {
                    Thread.onSpinWait();
                }
                client.register(selector, OP_READ);
                System.out.println("nothing yet: " + client.read(buffer));
                peer.write(new ByteBuffer[] {bytes("two "), bytes("parts")});
                System.out.println(selector.select() + " " + client.read(buffer));
                while (client.write(ByteBuffer.allocateDirect(1 << 20)) > 0) {
                    // until the connection is full
                }
                Thread.currentThread().interrupt();
                System.out.println("interrupted with " + selector.select(key -> { }) + " " + Thread.interrupted());
            }
        }

        largeTransfers();

        Path path = Files.createTempDirectory("sockets").resolve("s");
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(path);
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                SocketChannel client = SocketChannel.open(address); SocketChannel peer = server.accept()) {
            client.write(bytes("local"));
            System.out.println(peer.read(buffer.clear()) + " [" + peer.getRemoteAddress() + "] " + server.getLocalAddress().equals(address) + " "
                    + peer.getOption(jdk.net.ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(path)));
        }
        for (Path other : new Path[] {path, path.resolveSibling("none"), path.resolveSibling("x".repeat(200))}) {
            try {
                SocketChannel.open(UnixDomainSocketAddress.of(other));
            } catch (SocketException e) {
                System.out.println(e);
            }
        }
        Files.delete(path);
        Files.delete(path.getParent());

        try (AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
                AsynchronousSocketChannel client = AsynchronousSocketChannel.open()) {
            Future<AsynchronousSocketChannel> accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            Future<Integer> read = accepted.get().read(buffer.clear());
            System.out.println(client.write(bytes("later")).get() + " " + read.get());
        }
        System.out.println(System.inheritedChannel() + " " + (System.console() == null));
    }
}
