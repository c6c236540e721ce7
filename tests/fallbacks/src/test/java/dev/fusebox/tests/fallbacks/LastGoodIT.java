package dev.fusebox.tests.fallbacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** The last good result, over real clients and real entities, in a JVM with a small heap. */
class LastGoodIT {
  private static App app;

  @Entity(name = "Pet")
  public static class Pet {
    @Id int id;

    @OneToMany(mappedBy = "pet", cascade = CascadeType.ALL)
    Set<Visit> visits = new HashSet<>();

    public Set<Visit> visits() {
      return visits;
    }
  }

  @Entity(name = "Visit")
  public static class Visit {
    @Id int id;

    @ManyToOne(fetch = FetchType.LAZY)
    Pet pet;
  }

  @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
  static class Main {
    static final HttpClient CLIENT = HttpClient.newHttpClient();
    static volatile int status;
    static volatile Callable<Object> source;
    static URI document;
    static SessionFactory database;

    public static void main(String[] args) throws Exception {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext(
          "/",
          exchange -> {
            if (status > 0) {
              exchange.sendResponseHeaders(status, 3);
              exchange.getResponseBody().write("doc".getBytes(UTF_8));
            }
            exchange.close();
          });
      server.start();
      document = URI.create("http://localhost:" + server.getAddress().getPort() + "/document");
      Puppet.serve(Main.class);
      server.stop(0);
    }

    @Fallback(lastGood = "1h")
    static Object read(@Key("user") String user) throws Exception {
      return source.call();
    }

    @Fallback(lastGood = "1h", sameForAll = true)
    @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
    static String inPool() throws Exception {
      return text(CLIENT.send(HttpRequest.newBuilder(document).build(), BodyHandlers.ofString()));
    }

    @Fallback(lastGood = "1h", sameForAll = true)
    static CompletableFuture<String> later() {
      return CLIENT
          .sendAsync(HttpRequest.newBuilder(document).build(), BodyHandlers.ofString())
          .thenApply(Main::text);
    }

    static String text(HttpResponse<String> response) {
      if (response.statusCode() != 200) {
        throw new IllegalStateException();
      }
      return response.body();
    }

    static Object attempt(Callable<?> call) {
      try {
        return call.call();
      } catch (Exception e) {
        return "failed";
      }
    }

    /** What the caller gets for each status after a 200. For 0 the server hangs up. */
    static Object overHttp(String how) throws Exception {
      source =
          () -> {
            try (InputStream in = document.toURL().openStream()) {
              return new String(in.readAllBytes(), UTF_8);
            } catch (IOException e) {
              throw new IllegalStateException("with no cause");
            }
          };
      Callable<?> call =
          switch (how) {
            case "blocking" -> () -> read("http");
            case "pool" -> Main::inPool;
            default -> () -> later().get();
          };
      List<String> answers = new ArrayList<>();
      for (int next : new int[] {401, 403, 404, 500, 503, 0}) {
        status = 200;
        call.call();
        status = next;
        answers.add(next + " " + attempt(call));
      }
      return answers;
    }

    @CircuitBreaker(window = "2", openFor = "1h", failWhen = "isError")
    @Fallback(lastGood = "1h", sameForAll = true)
    static int fetchStatus() throws Exception {
      return CLIENT
          .send(HttpRequest.newBuilder(document).build(), BodyHandlers.ofString())
          .statusCode();
    }

    static boolean isError(int status) {
      return status >= 400;
    }

    static Object afterADeniedResponse() throws Exception {
      status = 200;
      fetchStatus();
      status = 403;
      return fetchStatus() + " " + attempt(Main::fetchStatus);
    }

    static Object afterRevoke() throws Exception {
      try (Connection admin = DriverManager.getConnection("jdbc:h2:mem:pay");
          Statement sql = admin.createStatement()) {
        sql.execute(
            "create table pay(v int); create user ann password ''; grant select on pay to ann");
        source =
            () -> {
              try (Connection ann = DriverManager.getConnection("jdbc:h2:mem:pay", "ann", "")) {
                return ann.createStatement().execute("select v from pay");
              }
            };
        read("pay");
        sql.execute("revoke select on pay from ann");
        return attempt(() -> read("pay"));
      }
    }

    static void goDown() {
      source =
          () -> {
            throw new ConnectException();
          };
    }

    static SessionFactory database() {
      if (database == null) {
        database =
            new Configuration()
                .addAnnotatedClass(Pet.class)
                .addAnnotatedClass(Visit.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:pets;DB_CLOSE_DELAY=-1")
                .setProperty("hibernate.hbm2ddl.auto", "create")
                .buildSessionFactory();
        Visit visit = new Visit();
        visit.pet = new Pet();
        visit.pet.visits.add(visit);
        database.inTransaction(session -> session.persist(visit.pet));
      }
      return database;
    }

    static Object loadedEntity() throws Exception {
      try (var session = database().openSession()) {
        Pet proxy = session.getReference(Pet.class, 0);
        source = () -> proxy.visits().isEmpty() ? null : proxy;
        ((Pet) read("pet")).visits().add(new Visit());
      }
      goDown();
      ((Pet) read("pet")).visits().add(new Visit());
      Pet served = (Pet) read("pet");
      return served.visits().size() + " " + (served.visits().iterator().next().pet == served);
    }

    static Object lazyEntity() throws Exception {
      try (var session = database().openSession()) {
        source = () -> session.find(Pet.class, 0);
        boolean loaded = org.hibernate.Hibernate.isInitialized(((Pet) read("lazy")).visits());
        goDown();
        return loaded + " " + attempt(() -> read("lazy"));
      }
    }

    static Object librariesMaps() throws Exception {
      Map<String, Object> row = new LinkedCaseInsensitiveMap<>();
      List<String> tags = new ArrayList<>(List.of("new"));
      row.put("Tags", ImmutableMap.of("a", tags, "b", List.of()));
      source = () -> row;
      read("row");
      tags.clear();
      goDown();
      return ((Map<?, ?>) read("row")).get("TAGS");
    }

    @Fallback(lastGood = "1h", sameForAll = true)
    static Object image(int id) throws Exception {
      return source.call();
    }

    /** How many of 1,000 results of 400 KB are kept, and what became of another method's. */
    static Object flood() throws Exception {
      source = () -> "small";
      read("small");
      source = () -> new byte[400 << 10];
      for (int id = 0; id < 1_000; id++) {
        image(id);
      }
      goDown();
      int kept = 0;
      while (!"failed".equals(attempt(newest(kept)))) {
        kept++;
      }
      return kept + " " + read("small");
    }

    static Callable<?> newest(int skipped) {
      return () -> image(999 - skipped);
    }
  }

  @BeforeAll
  static void start() {
    app = Jvm.of(Main.class).flags("-Xmx128m").start();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"blocking", "pool", "future"})
  void theDependencysOwnAnswerDecidesWhateverTheApplicationThrows(String how) {
    assertThat(app.call("overHttp", how))
        .isEqualTo("[401 failed, 403 failed, 404 failed, 500 doc, 503 doc, 0 doc]");
  }

  @Test
  void aBreakerThatADeniedResponseOpensDoesNotBringTheResultBack() {
    assertThat(app.call("afterADeniedResponse")).isEqualTo("403 failed");
  }

  @Test
  void aRevokedGrantIsNotAnswered() {
    assertThat(app.call("afterRevoke")).isEqualTo("failed");
  }

  @Test
  void aLoadedEntityIsServedAsItWasReturned() {
    assertThat(app.call("loadedEntity")).isEqualTo("1 true");
  }

  @Test
  void aLazyEntityIsNeitherLoadedNorServedAndIsListed() {
    assertThat(app.call("lazyEntity")).isEqualTo("false failed");
    assertThat(app.instance().status().problems())
        .map(Problem::message)
        .anyMatch(message -> message.contains("Pet.visits that is not loaded"));
  }

  @Test
  void springsAndGuavasMapsAreCopied() {
    assertThat(app.call("librariesMaps")).isEqualTo("{a=[new], b=[]}");
  }

  @Test
  void largeResultsTakeASixteenthOfTheHeapAndLeaveOtherMethodsTheirs() {
    String[] answer = app.call("flood").split(" ", -1);

    assertThat(Integer.parseInt(answer[0])).isBetween(15, 20);
    assertThat(answer[1]).isEqualTo("small");
  }
}
