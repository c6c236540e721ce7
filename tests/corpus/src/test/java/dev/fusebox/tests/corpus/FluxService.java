package dev.fusebox.tests.corpus;

import static dev.fusebox.tests.corpus.Surroundings.TIMEOUT;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClientRequest;
import reactor.util.retry.Retry;

/** Spring WebFlux on Netty, with WebClient over Reactor Netty. */
@RestController
@EnableAutoConfiguration(
    excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
public class FluxService {
  private static final Retry ONCE_MORE = Retry.fixedDelay(1, Duration.ofMillis(50));

  private final WebClient http = WebClient.create(Surroundings.PARTNER);
  private final Mono<String> rates = get("/rates").cache();
  private volatile boolean givenUp;
  private volatile long restsUntil = System.nanoTime();

  public static void main(String[] args) {
    var context =
        SpringApplication.run(
            FluxService.class,
            "--server.port=0",
            "--server.address=127.0.0.1",
            "--logging.level.root=OFF",
            "--spring.main.web-application-type=reactive");
    Surroundings.announce(context.getEnvironment().getProperty("local.server.port", int.class));
  }

  /** Tomcat is on the class path too, and would be preferred. */
  @Bean
  static NettyReactiveWebServerFactory netty() {
    return new NettyReactiveWebServerFactory();
  }

  private Mono<String> getPatiently(String path) {
    return http.get().uri(path).retrieve().bodyToMono(String.class);
  }

  private Mono<String> get(String path) {
    return getPatiently(path).timeout(TIMEOUT);
  }

  private Mono<String> post(String path, Map<String, Object> body) {
    return http.post()
        .uri(path)
        .bodyValue(body)
        .retrieve()
        .bodyToMono(String.class)
        .timeout(TIMEOUT);
  }

  private Mono<String> post(String path) {
    return post(path, Map.of("amount", 5));
  }

  private Mono<ResponseEntity<String>> pricesOr(int status, Function<Throwable, String> body) {
    return get("/prices")
        .map(ResponseEntity::ok)
        .onErrorResume(e -> Mono.just(ResponseEntity.status(status).body(body.apply(e))));
  }

  @Case("no-timeout")
  @GetMapping("/waitsForEver")
  Mono<String> waitsForEver() {
    return Mono.zip(get("/prices"), getPatiently("/stock"), String::concat);
  }

  @Case
  @GetMapping("/timesOut")
  Mono<String> timesOut() {
    return Mono.zip(get("/prices"), get("/reviews"), String::concat);
  }

  @Case("no-deadline")
  @GetMapping("/timesOutOnlyOnSilence")
  Mono<String> timesOutOnlyOnSilence() {
    return http.get()
        .uri("/reviews")
        .httpRequest(
            request -> request.<HttpClientRequest>getNativeRequest().responseTimeout(TIMEOUT))
        .retrieve()
        .bodyToMono(String.class);
  }

  @Case("work-outlives")
  @GetMapping("/abandonsItsCall")
  Mono<String> abandonsItsCall() {
    return Mono.fromFuture(getPatiently("/search").toFuture(), true).timeout(TIMEOUT);
  }

  @Case
  @GetMapping("/cancelsItsCall")
  Mono<String> cancelsItsCall() {
    return Mono.fromFuture(getPatiently("/search").toFuture(), false).timeout(TIMEOUT);
  }

  @Case({"retry-storm", "retry-no-pause"})
  @GetMapping("/retriesForEver")
  Mono<String> retriesForEver() {
    return get("/prices").retry();
  }

  /** Four attempts in each of four are sixteen. */
  @Case("retry-storm")
  @GetMapping("/retriesInLayers")
  Mono<String> retriesInLayers() {
    Retry thrice = Retry.fixedDelay(3, Duration.ofMillis(20));
    return get("/prices").retryWhen(thrice).retryWhen(thrice);
  }

  @Case
  @GetMapping("/retriesWithBackoff")
  Mono<String> retriesWithBackoff() {
    return get("/prices").retryWhen(Retry.backoff(3, Duration.ofMillis(40)));
  }

  @Case("repeated-write")
  @PostMapping("/chargesTwice")
  Mono<String> chargesTwice() {
    return post("/charges").retryWhen(ONCE_MORE);
  }

  @Case
  @PostMapping("/chargesWithAKeyInTheBody")
  Mono<String> chargesWithAKeyInTheBody() {
    return post("/charges", Map.of("amount", 5, "idempotencyKey", UUID.randomUUID()))
        .retryWhen(ONCE_MORE);
  }

  @Case
  @PostMapping("/putsTwice")
  Mono<String> putsTwice() {
    return http.put()
        .uri("/profile")
        .bodyValue("{}")
        .retrieve()
        .bodyToMono(String.class)
        .timeout(TIMEOUT)
        .retryWhen(ONCE_MORE);
  }

  @Case("lost-write")
  @PostMapping("/swallowsAFailedOrder")
  Mono<String> swallowsAFailedOrder() {
    return post("/orders").onErrorComplete().thenReturn("ordered " + UUID.randomUUID());
  }

  @Case
  @PostMapping("/reportsAFailedOrder")
  Mono<String> reportsAFailedOrder() {
    return post("/orders").thenReturn("ordered " + UUID.randomUUID());
  }

  @Case("partial-write")
  @PostMapping("/chargesAndDoesNotShip")
  Mono<String> chargesAndDoesNotShip() {
    return post("/charges").then(post("/shipments"));
  }

  @Case
  @PostMapping("/refundsWhatItCannotShip")
  Mono<String> refundsWhatItCannotShip() {
    return post("/charges")
        .then(post("/shipments").onErrorResume(e -> post("/refunds").then(Mono.error(e))));
  }

  @Case("error-leak")
  @GetMapping("/showsAStackTrace")
  Mono<ResponseEntity<String>> showsAStackTrace() {
    return pricesOr(
        500,
        e -> {
          StringWriter trace = new StringWriter();
          e.printStackTrace(new PrintWriter(trace));
          return trace.toString();
        });
  }

  @Case
  @GetMapping("/showsAReference")
  Mono<ResponseEntity<String>> showsAReference() {
    return pricesOr(500, e -> "Select another day, or quote " + UUID.randomUUID() + " to us.");
  }

  @Case("wrong-status")
  @GetMapping("/saysUnauthorized")
  Mono<ResponseEntity<String>> saysUnauthorized() {
    return pricesOr(401, e -> "");
  }

  @Case
  @GetMapping("/saysTryLater")
  Mono<ResponseEntity<String>> saysTryLater() {
    return pricesOr(429, e -> "");
  }

  private Mono<List<String>> offers() {
    return get("/offers").map(List::of).onErrorReturn(new ArrayList<>());
  }

  @Case("crash")
  @GetMapping("/takesTheFirstOfNone")
  Mono<String> takesTheFirstOfNone() {
    return offers().map(offers -> offers.get(0));
  }

  @Case
  @GetMapping("/takesTheFirstIfAny")
  Mono<String> takesTheFirstIfAny() {
    return offers().map(offers -> offers.isEmpty() ? "no offers" : offers.get(0));
  }

  @Case(value = "no-recovery", sharesFailures = true)
  @GetMapping("/givesUpForGood")
  Mono<String> givesUpForGood() {
    return givenUp
        ? Mono.just("no exports")
        : get("/exports").doOnError(e -> givenUp = true).onErrorReturn("no exports");
  }

  @Case(sharesFailures = true)
  @GetMapping("/restsAndTriesAgain")
  Mono<String> restsAndTriesAgain() {
    return System.nanoTime() - restsUntil < 0
        ? Mono.just("no exports")
        : get("/exports")
            .doOnError(e -> restsUntil = System.nanoTime() + TIMEOUT.toNanos())
            .onErrorReturn("no exports");
  }

  @Case
  @GetMapping("/cachesOneCall")
  Mono<String> cachesOneCall() {
    return rates.zipWith(get("/prices"), String::concat);
  }

  @Case
  @PostMapping("/firesAndForgets")
  Mono<String> firesAndForgets() {
    var unused = getPatiently("/analytics").then(post("/events")).onErrorComplete().subscribe();
    return get("/prices");
  }

  @Case
  @GetMapping("/fansOut")
  Mono<String> fansOut() {
    return Flux.range(0, 12)
        .flatMapSequential(i -> get("/items/" + i).onErrorReturn("?"))
        .collect(Collectors.joining());
  }
}
