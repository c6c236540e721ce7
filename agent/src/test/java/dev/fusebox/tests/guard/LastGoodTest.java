package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.agent.engine.Woven;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Mono;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable", "JavaUtilDate", "ArrayRecordComponent"})
class LastGoodTest {
  private static final String NONE = "nothing kept";

  static class Source {
    Exception failure;
    Object result = "kept";

    @Fallback(lastGood = "1m", value = "none")
    Object read(@Key("user") Object argument) throws Exception {
      if (failure != null) {
        throw failure;
      }
      return result;
    }

    @Fallback(lastGood = "1m", sameForAll = true, on = IOException.class)
    Object onAnyIoError() throws Exception {
      if (failure != null) {
        throw failure;
      }
      return result;
    }

    @Fallback(lastGood = "1m", sameForAll = true, value = "none")
    Object fill(byte[] into) throws Exception {
      if (failure != null) {
        throw failure;
      }
      into[0] = 1;
      return result;
    }

    @Fallback(lastGood = "1m", sameForAll = true)
    CompletableFuture<Object> later() {
      return failure == null
          ? CompletableFuture.completedFuture(result)
          : CompletableFuture.failedFuture(failure);
    }

    @Fallback(lastGood = "1m", sameForAll = true)
    Mono<Object> lazily() {
      return failure == null ? Mono.just(result) : Mono.error(failure);
    }

    Object none() {
      return NONE;
    }

    void goDown() {
      failure = new ConnectException();
    }
  }

  private static Object after(Exception failure) throws Exception {
    Source source = new Source();
    source.read("ann");
    source.failure = failure;
    return source.read("ann");
  }

  /** A source that has returned this result once, and has then gone down. */
  private static Source having(Object result) throws Exception {
    Source source = new Source();
    source.result = result;
    assertThat(source.read("ann")).isSameAs(result);
    source.goDown();
    return source;
  }

  @Test
  void itServesEqualArgumentsOfOneObjectForItsTime() throws Exception {
    Source source = new Source();
    Source other = new Source();
    source.read(List.of("ann", new int[] {1}));
    source.goDown();
    other.goDown();

    assertThat(source.read(Arrays.asList("ann", new int[] {1}))).isEqualTo("kept");
    assertThat(source.read(List.of("bob", new int[] {1}))).isEqualTo(NONE);
    assertThat(source.read(List.of("ann", new int[] {2}))).isEqualTo(NONE);
    assertThat(other.read(List.of("ann", new int[] {1}))).isEqualTo(NONE);
    rig().advance("61s");
    assertThat(source.read(List.of("ann", new int[] {1}))).isEqualTo(NONE);
    assertThat(rig().target("#read").stale()).isEqualTo(1);
  }

  @Test
  void itAnswersALostConnectionOrATimeoutWhateverTheMessageSays() throws Exception {
    for (Exception outage :
        List.of(
            new ConnectException("authorization.internal: permission denied"),
            new UncheckedIOException(new SocketTimeoutException()),
            new SQLException("", "08S01"),
            new SQLException("", "57P01"),
            new SQLTransientConnectionException())) {
      assertThat(after(outage)).as(outage.toString()).isEqualTo("kept");
    }
  }

  @Test
  void itAnswersNothingElse() throws Exception {
    for (Exception failure :
        List.of(
            new IOException("connection refused"),
            new FileNotFoundException(),
            new AccessDeniedException("prices"),
            new SQLException("", "42501"),
            new SQLException("", "08004"),
            new SQLTransientConnectionException("a pool's timeout", new SQLException("", "28P01")),
            new SecurityException(new ConnectException()),
            new NullPointerException())) {
      assertThat(after(failure)).as(failure.toString()).isEqualTo(NONE);
    }
  }

  @Test
  void anOutageAfterADenialDoesNotBringTheResultBack() throws Exception {
    Source source = having("secret");
    source.failure = new SQLException("", "42501");
    source.read("ann");
    source.goDown();

    assertThat(source.read("ann")).isEqualTo(NONE);
  }

  @Test
  void itAnswersWhateverOnNames() throws Exception {
    Source source = new Source();
    source.onAnyIoError();
    source.failure = new IOException();

    assertThat(source.onAnyIoError()).isEqualTo("kept");
  }

  static class Pet {
    final String name;
    final Set<Visit> visits = new HashSet<>();

    Pet(String name) {
      this.name = name;
    }
  }

  static class Visit {
    Pet pet;
    Owner owner;
  }

  record Owner(List<Pet> pets, int[] scores) {
    Owner {
      scores = scores.clone();
    }
  }

  @Test
  void eachCallerGetsTheGraphAsItWasReturnedWithItsCycles() throws Exception {
    Pet pet = new Pet("Leo");
    Owner owner = new Owner(List.of(pet), new int[] {7});
    Visit visit = new Visit();
    visit.pet = pet;
    visit.owner = owner;
    pet.visits.add(visit);
    Source source = having(owner);
    pet.visits.add(new Visit());
    owner.scores()[0] = 0;

    for (int caller = 0; caller < 2; caller++) {
      Owner served = (Owner) source.read("ann");
      Pet leo = served.pets().get(0);
      Visit only = leo.visits.iterator().next();
      assertThat(served.scores()).containsExactly(7);
      assertThat(leo.name).isEqualTo("Leo");
      assertThat(leo.visits).hasSize(1);
      assertThat(leo.visits.contains(only)).isTrue();
      assertThat(only.pet).isSameAs(leo);
      assertThat(only.owner).isSameAs(served);
      leo.visits.add(new Visit());
    }
  }

  static class Page extends ArrayList<String> {
    private static final long serialVersionUID = 1;
    int number;
  }

  @Test
  void collectionsKeepTheirClassOrderAndReadOnlyness() throws Exception {
    Map<String, Object> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.put("Date", new Date(5));
    Page page = new Page();
    page.add("tea");
    page.number = 3;
    Map<String, Object> all = new HashMap<>();
    all.put("headers", Collections.unmodifiableMap(headers));
    all.put("page", Optional.of(page));
    all.put("units", EnumSet.of(TimeUnit.DAYS));
    all.put("itself", all);
    Source source = having(all);
    ((Date) headers.get("date")).setTime(6);
    page.clear();

    Map<?, ?> served = (Map<?, ?>) source.read("ann");

    Map<?, ?> servedHeaders = (Map<?, ?>) served.get("headers");
    assertThat(servedHeaders.get("DATE")).isEqualTo(new Date(5));
    assertThatThrownBy(servedHeaders::clear).isInstanceOf(UnsupportedOperationException.class);
    Page servedPage = (Page) ((Optional<?>) served.get("page")).orElseThrow();
    assertThat(servedPage).containsExactly("tea");
    assertThat(servedPage.number).isEqualTo(3);
    assertThat(served.get("units")).isInstanceOf(EnumSet.class).isEqualTo(Set.of(TimeUnit.DAYS));
    assertThat(served.get("itself") == served).isTrue();
  }

  record Price(BigDecimal amount, LocalDate day, List<String> tags) {}

  @Test
  void whatCannotChangeIsServedAsTheSameObject() throws Exception {
    Price price = new Price(BigDecimal.TEN, LocalDate.EPOCH, List.of("new"));

    assertThat(having(price).read("ann")).isSameAs(price);
    assertThat(having(null).read("ann")).isNull();
  }

  record Download(Object content) {}

  record Stamped(List<String> lines) {
    Stamped {
      lines = new ArrayList<>(lines);
      lines.add("stamp");
    }
  }

  @Test
  void whatCannotBeCopiedFaithfullyIsNeverServed() throws Exception {
    List<Object> deep = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      deep = new ArrayList<>(List.of(deep));
    }
    StringBuilder captured = new StringBuilder();
    for (Object content :
        List.of(
            new ByteArrayInputStream(new byte[1]),
            Stream.of(1),
            List.of(1).iterator(),
            new CompletableFuture<>(),
            Mono.just(1),
            (AutoCloseable) () -> {},
            (Supplier<String>) captured::toString,
            new Stamped(List.of()),
            new byte[17 << 20],
            deep)) {
      Object served = having(new Download(content)).read("ann");
      assertThat(NONE.equals(served)).as(content.getClass().getName()).isTrue();
    }
  }

  @Test
  void aResultThatCannotBeKeptEndsTheOneBeforeIt() throws Exception {
    Source source = new Source();
    source.read("ann");
    source.result = Stream.of("newer");
    source.read("ann");
    source.goDown();

    assertThat(source.read("ann")).isEqualTo(NONE);
  }

  static class Query {
    String sku = "pen";
  }

  @Test
  void aReusedArgumentIsAnsweredOnlyForTheContentsThatItHad() throws Exception {
    Source source = new Source();
    Query query = new Query();
    source.read(query);
    source.goDown();

    query.sku = "laptop";
    assertThat(source.read(query)).isEqualTo(NONE);
    query.sku = "pen";
    assertThat(source.read(query)).isEqualTo("kept");
    assertThat(source.read(new Query())).as("another object with no equals").isEqualTo(NONE);
  }

  @Test
  void aMethodThatFillsItsArgumentIsNotAnswered() throws Exception {
    Source source = new Source();
    source.fill(new byte[1]);
    source.goDown();

    assertThat(source.fill(new byte[1])).isEqualTo(NONE);
  }

  @Test
  void theValueOfAFutureOrAMonoIsCopiedToo() {
    Source source = new Source();
    List<String> menu = new ArrayList<>(List.of("tea"));
    source.result = menu;
    source.later().join();
    source.lazily().block();
    menu.add("coupon");
    source.goDown();

    assertThat(source.later().join()).isEqualTo(List.of("tea"));
    assertThat(source.lazily().block()).isEqualTo(List.of("tea"));
  }

  @Test
  void aThousandResultsAreKept() throws Exception {
    Source source = new Source();
    for (int i = 0; i < 1500; i++) {
      source.read("u" + i);
    }
    source.goDown();
    for (int i = 0; i < 1500; i++) {
      source.read("u" + i);
    }

    assertThat(rig().target("#read").stale()).isEqualTo(1000);
  }
}
