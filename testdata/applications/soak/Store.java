import jakarta.servlet.ServletException;
import jakarta.servlet.http.*;
import java.io.IOException;
import java.net.*;
import java.nio.file.Path;
import java.sql.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.logging.*;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.h2.jdbcx.JdbcConnectionPool;

/** Tomcat over H2, for the soak. It prints its port and serves for ever. Nothing in it times out, since a debugger holds its threads. */
public class Store extends HttpServlet {
    static final int FOR_EVER = 3_600_000, ORDERS_PER_DEPLOYMENT = 50;

    final JdbcConnectionPool pool = JdbcConnectionPool.create("jdbc:h2:mem:store;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=" + FOR_EVER, "sa", "");
    final AtomicLong orders = new AtomicLong();
    final URL plugins;
    volatile LongUnaryOperator tax;
    long lastPrice;

    Store(Path plugins) throws Exception {
        this.plugins = plugins.toUri().toURL();
        pool.setLoginTimeout(FOR_EVER / 1000);
        try (Connection connection = pool.getConnection(); Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE orders(customer INT, slot INT, price BIGINT, PRIMARY KEY(customer, slot))");
        }
        deploy();
    }

    /** Loads the plug-in afresh, and leaves the last one to be unloaded. */
    void deploy() throws ReflectiveOperationException, IOException {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {plugins})) {
            tax = (LongUnaryOperator) loader.loadClass("Tax").getConstructor().newInstance();
        }
    }

    /** Replaces one of a customer's orders, and returns the sum of them all. */
    long order(int customer, int slot, int quantity) throws SQLException {
        long price = tax.applyAsLong(Pricing.price(slot, quantity));
        lastPrice = price;
        try (Connection connection = pool.getConnection();
                PreparedStatement merge = connection.prepareStatement("MERGE INTO orders VALUES(?, ?, ?)");
                PreparedStatement sum = connection.prepareStatement("SELECT SUM(price) FROM orders WHERE customer = ?")) {
            merge.setInt(1, customer);
            merge.setInt(2, slot);
            merge.setLong(3, price);
            merge.executeUpdate();
            sum.setInt(1, customer);
            ResultSet total = sum.executeQuery();
            total.next();
            return total.getLong(1);
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        if (request.getParameter("customer") == null) {
            System.gc();
            response.getWriter().print(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
            return;
        }
        try {
            if (orders.incrementAndGet() % ORDERS_PER_DEPLOYMENT == 0) {
                deploy();
            }
            int customer = Integer.parseInt(request.getParameter("customer"));
            int slot = Integer.parseInt(request.getParameter("slot"));
            int quantity = Integer.parseInt(request.getParameter("quantity"));
            response.getWriter().print(Pricing.receipt(customer, order(customer, slot, quantity)));
        } catch (NumberFormatException e) {
            response.getWriter().print("refused");
        } catch (SQLException | ReflectiveOperationException e) {
            throw new ServletException(e);
        }
    }

    /** For debuggers to call. It uses no other method, so it can run wherever a thread is stopped. */
    static class Probe {
        static int triangle(int n) {
            int sum = 0;
            for (int i = 1; i <= n; i++) {
                sum += i;
            }
            return sum;
        }
    }

    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Probe.triangle(1);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(args[0]);
        Connector connector = new Connector();
        connector.setPort(0);
        connector.setProperty("address", "127.0.0.1");
        connector.setProperty("connectionTimeout", String.valueOf(FOR_EVER));
        tomcat.getService().addConnector(connector);
        Context context = tomcat.addContext("", args[0]);
        Tomcat.addServlet(context, "store", new Store(Path.of(args[1]))).addMapping("/");
        tomcat.start();
        System.out.println("Serving at " + connector.getLocalPort());
        tomcat.getServer().await();
    }
}
