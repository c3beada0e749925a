// options: -Djava.net.preferIPv4Stack=true

import java.net.NetworkInterface;

/** Interfaces show no IPv6 address when the program asks for IPv4. */
public class OnlyIPv4 {
    public static void main(String[] args) throws Exception {
        NetworkInterface loopback = NetworkInterface.getByName("lo");
        System.out.println(loopback.getInterfaceAddresses() + " " + loopback.isUp() + " " + loopback.inetAddresses().toList());
    }
}
