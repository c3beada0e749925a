import jakarta.servlet.http.*;
import java.io.*;
import java.net.URI;
import java.net.http.*;
import java.nio.file.*;
import java.security.KeyStore;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.logging.*;
import javax.net.ssl.*;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.*;
import org.apache.coyote.http2.Http2Protocol;
import org.apache.tomcat.util.net.SSLHostConfig;
import org.apache.tomcat.util.net.SSLHostConfigCertificate;

/** Embedded Tomcat answers HttpClient on loopback: HTTP/1.1 in the clear, and HTTP/2 over TLS. */
public class Server {
    static final String PASSWORD = "password";

    static class Echo extends HttpServlet {
        @Override
        protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
            byte[] body = request.getInputStream().readAllBytes();
            response.getWriter().print(String.join(" ", request.getMethod(), request.getScheme(), request.getProtocol(),
                    request.getParameter("n"), body.length + " bytes", "hash " + Arrays.hashCode(body)));
        }
    }

    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Path base = Files.createTempDirectory("tomcat");
        File keys = base.resolve("keys.p12").toFile();
        String[] keytool = {"-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "san=ip:127.0.0.1", "-keystore", keys.toString(), "-storepass", PASSWORD};
        Class.forName("sun.security.tools.keytool.Main").getMethod("main", String[].class).invoke(null, (Object) keytool);

        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(base.toString());
        Connector plain = connector(tomcat), secure = connector(tomcat);
        SSLHostConfig tls = new SSLHostConfig();
        SSLHostConfigCertificate certificate = new SSLHostConfigCertificate(tls, SSLHostConfigCertificate.Type.EC);
        certificate.setCertificateKeystoreFile(keys.toString());
        certificate.setCertificateKeystorePassword(PASSWORD);
        tls.addCertificate(certificate);
        secure.addSslHostConfig(tls);
        secure.addUpgradeProtocol(new Http2Protocol());
        secure.setProperty("SSLEnabled", "true");
        secure.setScheme("https");
        Context context = tomcat.addContext("", base.toString());
        Tomcat.addServlet(context, "echo", new Echo()).addMapping("/echo");
        Tomcat.addServlet(context, "files", "org.apache.catalina.servlets.DefaultServlet").addMapping("/");
        Files.writeString(base.resolve("large.txt"), "0123456789".repeat(200_000));
        tomcat.start();

        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(KeyStore.getInstance(keys, PASSWORD.toCharArray()));
        SSLContext ssl = SSLContext.getInstance("TLS");
        ssl.init(null, trust.getTrustManagers(), null);
        HttpClient client = HttpClient.newBuilder().sslContext(ssl).build();
        for (Connector connector : List.of(plain, secure)) {
            URI site = URI.create(connector.getScheme() + "://127.0.0.1:" + connector.getLocalPort());
            for (String path : List.of("/echo?n=first", "/large.txt", "/missing")) {
                HttpResponse<String> response = client.send(HttpRequest.newBuilder(site.resolve(path)).build(), HttpResponse.BodyHandlers.ofString());
                System.out.println(response.statusCode() + " " + response.version() + " " + response.body().length() + " " + response.body().hashCode());
            }
            for (int round = 0; round < 25; round++) {
                List<CompletableFuture<HttpResponse<String>>> calls = new ArrayList<>();
                for (int n = 8 * round; n < 8 * round + 8; n++) {
                    HttpRequest post = HttpRequest.newBuilder(site.resolve("/echo?n=" + n)).POST(HttpRequest.BodyPublishers.ofString("x".repeat(5 * n))).build();
                    calls.add(client.sendAsync(post, HttpResponse.BodyHandlers.ofString()));
                }
                calls.forEach(call -> System.out.println(call.join().body()));
            }
        }
        tomcat.stop();
        tomcat.destroy();
        ExpandWar.delete(base.toFile());
    }

    static Connector connector(Tomcat tomcat) {
        Connector connector = new Connector();
        connector.setPort(0);
        connector.setProperty("address", "127.0.0.1");
        tomcat.getService().addConnector(connector);
        return connector;
    }
}
