package dev.fusebox.tests.corpus;

import static dev.fusebox.tests.corpus.Surroundings.TIMEOUT;

import com.zaxxer.hikari.HikariDataSource;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.dao.DataAccessException;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** Spring MVC on Tomcat, with RestClient over the JDK's client, and JdbcClient over HikariCP. */
@RestController
@EnableAutoConfiguration(
    excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
public class MvcService {
  private final RestClient http = client(TIMEOUT);
  private final RestClient patientHttp = client(null);
  private final HikariDataSource pool = pool("&socketTimeout=" + TIMEOUT.toSeconds());
  private final JdbcClient sql = JdbcClient.create(pool);
  private final JdbcClient patientSql = JdbcClient.create(pool(""));
  private final TransactionTemplate transactions =
      new TransactionTemplate(new JdbcTransactionManager(pool));
  private final ExecutorService workers = Executors.newCachedThreadPool();
  private final Semaphore leakedPermits = new Semaphore(1);
  private final Semaphore permits = new Semaphore(1);
  private final Map<String, String> cache = new ConcurrentHashMap<>();

  public static void main(String[] args) {
    var context =
        SpringApplication.run(
            MvcService.class,
            "--server.port=0",
            "--server.address=127.0.0.1",
            "--logging.level.root=OFF");
    JdbcClient sql = context.getBean(MvcService.class).sql;
    for (String table : List.of("orders", "order_lines")) {
      sql.sql("create table if not exists " + table + " (id uuid, item text)").update();
    }
    sql.sql("create table if not exists payments (id uuid primary key)").update();
    Surroundings.announce(context.getEnvironment().getProperty("local.server.port", int.class));
  }

  private static RestClient client(Duration timeout) {
    var requests =
        new JdkClientHttpRequestFactory(
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
    if (timeout != null) {
      requests.setReadTimeout(timeout);
    }
    return RestClient.builder().baseUrl(Surroundings.PARTNER).requestFactory(requests).build();
  }

  private static HikariDataSource pool(String options) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(Surroundings.DATABASE + options);
    pool.setConnectionTimeout(TIMEOUT.toMillis());
    return pool;
  }

  private static String get(RestClient client, String path) {
    return client.get().uri(path).retrieve().body(String.class);
  }

  private String get(String path) {
    return get(http, path);
  }

  private String post(String path, String... header) {
    RestClient.RequestBodySpec request = http.post().uri(path).body("{\"amount\": 5}");
    if (header.length > 0) {
      request.header(header[0], header[1]);
    }
    return request.retrieve().body(String.class);
  }

  private int insert(String table, UUID id) {
    return sql.sql("insert into " + table + " (id, item) values (?, 'kettle')").param(id).update();
  }

  private static String count(JdbcClient client) {
    return client
        .sql("select count(*) from payments where id is null")
        .query(String.class)
        .single();
  }

  @Case("no-timeout")
  @GetMapping("/waitsForEver")
  String waitsForEver() {
    return get(patientHttp, "/stock");
  }

  @Case
  @GetMapping("/timesOut")
  String timesOut() {
    return get("/prices");
  }

  @Case("no-timeout")
  @GetMapping("/queriesForEver")
  String queriesForEver() {
    return count(patientSql);
  }

  @Case
  @GetMapping("/queryTimesOut")
  String queryTimesOut() {
    return count(sql);
  }

  @Case("work-outlives")
  @GetMapping("/abandonsItsCall")
  String abandonsItsCall() throws Exception {
    return CompletableFuture.supplyAsync(() -> get(patientHttp, "/reviews"), workers)
        .get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Case
  @GetMapping("/cancelsItsCall")
  String cancelsItsCall() throws Exception {
    Future<String> call = workers.submit(() -> get(patientHttp, "/reviews"));
    try {
      return call.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      call.cancel(true);
    }
  }

  @Case("retry-storm")
  @GetMapping("/retriesTwentyTimes")
  String retriesTwentyTimes() throws Exception {
    return Attempts.upTo(20, 20, () -> get("/prices"));
  }

  @Case("retry-no-pause")
  @GetMapping("/retriesAtOnce")
  String retriesAtOnce() throws Exception {
    return Attempts.upTo(4, 0, () -> get("/prices"));
  }

  @Case
  @GetMapping("/retriesWithPauses")
  String retriesWithPauses() throws Exception {
    return Attempts.upTo(3, 50, () -> get("/prices"));
  }

  @Case("repeated-write")
  @PostMapping("/chargesTwice")
  String chargesTwice() throws Exception {
    return Attempts.upTo(2, 50, () -> post("/charges"));
  }

  @Case("repeated-write")
  @PostMapping("/chargesWithANewKey")
  String chargesWithANewKey() throws Exception {
    return Attempts.upTo(
        2, 50, () -> post("/charges", "Idempotency-Key", UUID.randomUUID().toString()));
  }

  @Case
  @PostMapping("/chargesWithOneKey")
  String chargesWithOneKey() throws Exception {
    String key = UUID.randomUUID().toString();
    return Attempts.upTo(2, 50, () -> post("/charges", "Idempotency-Key", key));
  }

  @Case("repeated-write")
  @PostMapping("/insertsTwice")
  String insertsTwice() throws Exception {
    UUID id = UUID.randomUUID();
    Attempts.upTo(2, 50, () -> insert("orders", id));
    return "ordered " + id;
  }

  @Case
  @PostMapping("/upserts")
  String upserts() throws Exception {
    UUID id = UUID.randomUUID();
    String upsert = "insert into payments (id) values (?) on conflict do nothing";
    Attempts.upTo(2, 50, () -> sql.sql(upsert).param(id).update());
    return "paid " + id;
  }

  @Case("lost-write")
  @PostMapping("/swallowsAFailedInsert")
  Map<String, Object> swallowsAFailedInsert() {
    UUID id = UUID.randomUUID();
    try {
      insert("orders", id);
    } catch (DataAccessException planted) {
      // The order is lost, and the answer does not say so.
    }
    return new TreeMap<>(Map.of("id", id, "at", Instant.now().toString(), "saved", true));
  }

  @Case
  @PostMapping("/admitsAFailedInsert")
  Map<String, Object> admitsAFailedInsert() {
    UUID id = UUID.randomUUID();
    boolean saved = true;
    try {
      insert("orders", id);
    } catch (DataAccessException e) {
      saved = false;
    }
    return new TreeMap<>(Map.of("id", id, "at", Instant.now().toString(), "saved", saved));
  }

  @Case("partial-write")
  @PostMapping("/writesHalfAnOrder")
  String writesHalfAnOrder() {
    UUID id = UUID.randomUUID();
    insert("orders", id);
    insert("order_lines", id);
    return "ordered";
  }

  @Case
  @PostMapping("/writesInOneTransaction")
  String writesInOneTransaction() {
    return transactions.execute(status -> writesHalfAnOrder());
  }

  @Case("error-leak")
  @GetMapping("/showsItsSql")
  ResponseEntity<String> showsItsSql() {
    try {
      return ResponseEntity.ok(count(sql));
    } catch (DataAccessException e) {
      return ResponseEntity.internalServerError().body(e.getMessage());
    }
  }

  @Case("error-leak")
  @GetMapping("/showsThePartnersAddress")
  ResponseEntity<String> showsThePartnersAddress() {
    try {
      return ResponseEntity.ok(get("/prices"));
    } catch (RestClientException e) {
      return ResponseEntity.status(502).body(e.getMessage());
    }
  }

  @Case("wrong-status")
  @GetMapping("/saysNotFound")
  ResponseEntity<String> saysNotFound() {
    return pricesOr(404);
  }

  @Case
  @GetMapping("/saysUnavailable")
  ResponseEntity<String> saysUnavailable() {
    return pricesOr(503);
  }

  private ResponseEntity<String> pricesOr(int status) {
    String prices = pricesOrNull();
    return prices == null
        ? ResponseEntity.status(status).body("The prices could not be read.")
        : ResponseEntity.ok(prices);
  }

  private String pricesOrNull() {
    try {
      return get("/prices");
    } catch (RestClientException e) {
      return null;
    }
  }

  @Case("crash")
  @GetMapping("/usesAMissingAnswer")
  String usesAMissingAnswer() {
    return pricesOrNull().strip();
  }

  @Case
  @GetMapping("/doesWithoutAnAnswer")
  String doesWithoutAnAnswer() {
    return Objects.requireNonNullElse(pricesOrNull(), "no prices").strip();
  }

  @Case(value = "no-recovery", sharesFailures = true)
  @GetMapping("/leaksAPermit")
  ResponseEntity<String> leaksAPermit() throws InterruptedException {
    if (!leakedPermits.tryAcquire(1, TimeUnit.SECONDS)) {
      return ResponseEntity.status(503).build();
    }
    String answer = get("/exports");
    leakedPermits.release();
    return ResponseEntity.ok(answer);
  }

  @Case(sharesFailures = true)
  @GetMapping("/returnsItsPermit")
  ResponseEntity<String> returnsItsPermit() throws InterruptedException {
    if (!permits.tryAcquire(1, TimeUnit.SECONDS)) {
      return ResponseEntity.status(503).build();
    }
    try {
      return ResponseEntity.ok(get("/exports"));
    } finally {
      permits.release();
    }
  }

  @Case
  @GetMapping("/cachesOneCall")
  String cachesOneCall() {
    return cache.computeIfAbsent("/rates", this::get) + get("/prices");
  }

  @Case
  @PostMapping("/firesAndForgets")
  String firesAndForgets() {
    workers.execute(() -> post("/analytics"));
    return get("/prices");
  }

  @Case
  @GetMapping("/callsInALoop")
  String callsInALoop() {
    return IntStream.range(0, 12).mapToObj(i -> get("/items/" + i)).collect(Collectors.joining());
  }
}
