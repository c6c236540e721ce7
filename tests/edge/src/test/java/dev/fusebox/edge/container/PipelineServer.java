package dev.fusebox.edge.container;

import dev.fusebox.Retry;
import dev.fusebox.edge.Owners;
import dev.fusebox.edge.Server;
import dev.fusebox.edge.Work;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.server.HandlerStrategies;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Does {@link Work} after each of the ways in which a pipeline can wait or change threads. */
public final class PipelineServer {
  private static final Duration MOMENT = Duration.ofMillis(1);

  /** With one connection, each request is resumed by the one that gives it back. */
  private final ConnectionProvider pool =
      ConnectionProvider.builder("one").maxConnections(1).pendingAcquireMaxCount(-1).build();

  private final WebClient client =
      WebClient.builder()
          .clientConnector(new ReactorClientHttpConnector(HttpClient.create(pool)))
          .build();
  private final Sinks.One<String> gate = Sinks.one();
  private final Mono<String> cached = gate.asMono().cache();
  private final CompletableFuture<String> future = gate.asMono().toFuture();
  private final Sinks.Many<String> feed = Sinks.many().multicast().directBestEffort();
  private final AtomicInteger waiting = new AtomicInteger();

  public static Server start() {
    PipelineServer pipelines = new PipelineServer();
    return WebFluxServer.serve(
        RouterFunctions.toHttpHandler(
            RouterFunctions.route()
                .GET("/after/{way}/{work}", pipelines::after)
                .POST("/after/{way}/{work}", pipelines::after)
                .POST(
                    "/echo",
                    request -> request.bodyToMono(String.class).flatMap(PipelineServer::ok))
                .GET("/owners/{id}", request -> ok(Owners.find(request.pathVariable("id"))))
                .GET("/waiting", request -> ok(pipelines.waiting.toString()))
                .GET("/racing", request -> racing())
                .GET("/never", request -> Mono.never())
                .GET("/events", request -> ServerResponse.ok().body(ticks(), String.class))
                .build(),
            HandlerStrategies.builder().webFilter(PipelineServer::allowAnyOrigin).build()));
  }

  private static Mono<Void> allowAnyOrigin(ServerWebExchange exchange, WebFilterChain chain) {
    exchange.getResponse().getHeaders().setAccessControlAllowOrigin("*");
    return chain.filter(exchange);
  }

  private static Mono<ServerResponse> ok(String body) {
    return ServerResponse.ok().bodyValue(body);
  }

  /** Answers on another thread after 0 to 4 ms, whether or not it has been cancelled by then. */
  private static Mono<ServerResponse> racing() {
    long nanos = ThreadLocalRandom.current().nextLong(4_000_000);
    Executor later = CompletableFuture.delayedExecutor(nanos, TimeUnit.NANOSECONDS);
    return Mono.fromFuture(CompletableFuture.supplyAsync(() -> "in time", later))
        .flatMap(PipelineServer::ok);
  }

  private static Flux<String> ticks() {
    return Flux.interval(MOMENT).onBackpressureDrop().map(tick -> "tick\n");
  }

  private Mono<ServerResponse> after(ServerRequest request) {
    Mono<String> work = Mono.fromCallable(() -> Work.perform(request.pathVariable("work")));
    Mono<String> body =
        switch (request.pathVariable("way")) {
          case "subscribeOn" -> work.subscribeOn(Schedulers.boundedElastic());
          case "publishOn" -> Flux.just(1, 2).publishOn(Schedulers.single()).then(work);
          case "delay" -> Mono.delay(MOMENT).then(work);
          case "interval" -> ticks().next().then(work);
          case "upload" -> request.bodyToMono(String.class).then(work);
          case "webClient" -> echo(request, Mono.just("hello")).then(work);
          case "sending" -> echo(request, work);
          case "guard" -> failingOnce(new AtomicBoolean()).then(work);
          case "sink" -> waitFor(gate.asMono()).then(work);
          case "cache" -> waitFor(cached).then(work);
          case "future" -> waitFor(Mono.fromFuture(future.copy())).then(work);
          case "feed" -> waitFor(feed.asFlux().next()).then(work);
          case "release" -> Mono.fromRunnable(this::release).then(work);
          case "background" -> Mono.fromRunnable(() -> startTicking(work)).thenReturn("started");
          default -> throw new IllegalArgumentException();
        };
    return body.flatMap(PipelineServer::ok);
  }

  /** Counts a request once it has subscribed to what it waits for. */
  private Mono<Void> waitFor(Mono<String> shared) {
    return Mono.when(shared, Mono.fromRunnable(waiting::incrementAndGet).hide());
  }

  /** Resumes, on this request's thread, all the requests that wait for something shared. */
  private void release() {
    gate.tryEmitValue("open").orThrow();
    feed.tryEmitNext("news").orThrow();
  }

  private static void startTicking(Mono<String> work) {
    var unused = ticks().take(3).concatMap(tick -> work).subscribe(result -> {}, failure -> {});
  }

  private Mono<String> echo(ServerRequest request, Mono<String> body) {
    return client
        .post()
        .uri(request.uri().resolve("/echo"))
        .body(body.onErrorReturn("refused"), String.class)
        .retrieve()
        .bodyToMono(String.class);
  }

  @Retry
  static Mono<String> failingOnce(AtomicBoolean failed) {
    return failed.getAndSet(true) ? Mono.just("fine") : Mono.error(new IOException("once"));
  }
}
