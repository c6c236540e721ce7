package dev.fusebox.integrations.client.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://DB.internal:5433/orders?user=a&password=secret | jdbc:db.internal:5433/orders
          jdbc:postgresql://db/orders?password=se@cret/x                   | jdbc:db:5432/orders
          jdbc:postgresql://[::1]:5432/orders                              | jdbc:[::1]:5432/orders
          jdbc:postgresql://a:1,b:2/orders                                 | jdbc:a:1/orders
          jdbc:postgresql:orders                                           | jdbc:postgresql/orders
          jdbc:mysql://root:sec/r@et@db/orders                             | jdbc:db:3306/orders
          jdbc:mysql://root:sec;re?t@db/orders                             | jdbc:db:3306/orders
          jdbc:mysql:replication://a,b/orders                              | jdbc:a:3306/orders
          jdbc:mysql://(host=db,port=3307,password=secret)/orders          | jdbc:db:3307/orders
          jdbc:mysql+srv://_mysql._tcp.db/orders                           | jdbc:_mysql._tcp.db/orders
          jdbc:mysql+srv:loadbalance://root:secret@db/orders               | jdbc:db/orders
          jdbc:mysql://root:secret@[a:3307,b:3308]/orders                  | jdbc:a:3307/orders
          jdbc:mysql://[[::1]:3307,b]/orders                               | jdbc:[::1]:3307/orders
          jdbc:mysql://[fe80::1]/orders                                    | jdbc:[fe80::1]:3306/orders
          jdbc:mysql://[(address=a:3307,password=secret),(address=b)]/orders | jdbc:a:3307/orders
          jdbc:mysql://address=(host=db)(port=3307)(password=secret)/orders | jdbc:db:3307/orders
          jdbc:mysql://(host=::1,dbname=orders)                            | jdbc:[::1]:3306/orders
          jdbc:mysql:///orders                                             | jdbc:localhost:3306/orders
          jdbc:mariadb:load-balance-read://a:3307,b/orders?password=secret | jdbc:a:3307/orders
          jdbc:mariadb://address=(localSocket=/run/mysqld.sock)/orders     | jdbc:localhost:3306/orders
          jdbc:sqlserver://db;databaseName=orders;password=se@cret         | jdbc:db:1433/orders
          jdbc:sqlserver://db:1434;user=a@b;databaseName=orders            | jdbc:db:1434/orders
          jdbc:sqlserver://;serverName=db;password=secret                  | jdbc:db:1433
          jdbc:db2://db:50001/orders:user=a;password=secret;               | jdbc:db:50001/orders
          jdbc:db2://db:50001/orders:password=se@cret/x;                   | jdbc:db:50001/orders
          jdbc:oracle:thin:scott/secret@db:1522:orders                     | jdbc:db:1522/orders
          jdbc:oracle:thin:scott/"se@cret"@//db/orders                     | jdbc:db:1521/orders
          jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=db)(PORT=2484))(CONNECT_DATA=(SERVICE_NAME=orders))) | jdbc:db:2484/orders
          jdbc:h2:mem:orders;PASSWORD=secret                               | jdbc:h2/orders
          jdbc:sqlite:/var/lib/orders.db                                   | jdbc:sqlite/orders.db
          jdbc:odbc:DSN=x,PWD=secret                                       | jdbc:odbc
          secret                                                           | jdbc:unknown
          """)
  void aTargetNamesTheDatabaseAndNeverThePassword(String url, String name) {
    assertThat(DatabaseName.of(url)).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select 1                                                  | SELECT
          ~ /* delete */ -- drop\\n Insert into t values (1)~        | INSERT
          ~# delete\\n select 1~                                    | SELECT
          with a as (select b #> c from t) update t set d = 1       | UPDATE
          (select 1) union (select 2)                               | SELECT
          {? = call total(?)}                                       | CALL
          with old as (select ')' from t) delete from t             | DELETE
          with last_update(a) as (update t set a = 1) select a      | SELECT
          /* never closed                                           | ~~
          """)
  void theVerbIsThatOfTheMainClause(String sql, String verb) {
    assertThat(SqlVerb.of(sql.replace("\\n", "\n"))).isEqualTo(verb);
  }
}
