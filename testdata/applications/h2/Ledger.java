import java.nio.file.*;
import java.sql.*;
import java.util.*;
import org.h2.tools.DeleteDbFiles;

/** Fills a database in a file, closes it, and queries it again. */
public class Ledger {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("h2");
        String url = "jdbc:h2:" + folder.resolve("ledger");
        try (Connection db = DriverManager.getConnection(url); Statement sql = db.createStatement()) {
            sql.execute("create table account(id int primary key, name varchar(40) unique, region int)");
            sql.execute("create table entry(id bigint auto_increment primary key, account int references account, amount decimal(12, 2), booked date, note clob)");
            sql.execute("insert into account select x, 'account ' || x, mod(x, 7) from system_range(1, 500)");
            db.setAutoCommit(false);
            Random random = new Random(1);
            try (PreparedStatement insert = db.prepareStatement("insert into entry(account, amount, booked, note) values (?, ?, dateadd(day, ?, date '2020-01-01'), ?)")) {
                for (int i = 1; i <= 30_000; i++) {
                    insert.setInt(1, 1 + random.nextInt(500));
                    insert.setBigDecimal(2, java.math.BigDecimal.valueOf(random.nextInt(200_000) - 90_000, 2));
                    insert.setInt(3, random.nextInt(1000));
                    insert.setString(4, "note ".repeat(i % 5000 == 0 ? 10_000 : 2));
                    insert.executeUpdate();
                    if (i % 1000 == 0) {
                        db.commit();
                    }
                }
            }
            sql.execute("delete from entry where amount < 0");
            db.rollback();
        }
        try (Connection db = DriverManager.getConnection(url); Statement sql = db.createStatement()) {
            for (String query : List.of(
                    "select region, count(*), sum(amount), max(length(note)) from entry join account on account = account.id group by region order by region",
                    "select extract(year from booked) y, avg(amount), rank() over (order by sum(amount)) from entry group by y order by y",
                    "select name from account where id in (select account from entry group by account having sum(amount) > 15000) order by name",
                    "with recursive f(n, v) as (select 1, cast(1 as numeric) union all select n + 1, v * (n + 1) from f where n < 25) select max(n) from f",
                    "select * from final table (insert into account values (1, 'twice', 0))")) {
                try (ResultSet rows = sql.executeQuery(query)) {
                    while (rows.next()) {
                        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                            System.out.print(rows.getObject(i) + " | ");
                        }
                        System.out.println();
                    }
                } catch (SQLException e) {
                    System.out.println(e.getClass() + " " + e.getErrorCode());
                }
            }
        }
        DeleteDbFiles.execute(folder.toString(), "ledger", true);
        Files.delete(folder);
    }
}
