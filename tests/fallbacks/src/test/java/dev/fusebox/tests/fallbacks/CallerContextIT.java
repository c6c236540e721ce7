package dev.fusebox.tests.fallbacks;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Bulkhead;
import dev.fusebox.Fallback;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import io.micrometer.context.ContextRegistry;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.logging.log4j.ThreadContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.publisher.Mono;

/** What a call finds on the threads to which the agent moves it, with the real libraries. */
class CallerContextIT {
  private static App app;

  @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
  static class Main {
    static final ThreadLocal<String> REGISTERED = new ThreadLocal<>();
    static final ThreadLocal<String> PRIVATE = new InheritableThreadLocal<>();
    static final ContextKey<String> TRACE = ContextKey.named("user");
    static final io.grpc.Context.Key<String> CALL = io.grpc.Context.key("user");

    public static void main(String[] args) throws Exception {
      ContextRegistry.getInstance().registerThreadLocalAccessor("user", REGISTERED);
      Puppet.serve(Main.class);
    }

    /** Runs work with a user's name in every context. */
    static <T> T as(String user, Callable<T> work) throws Exception {
      Thread thread = Thread.currentThread();
      ClassLoader loader = thread.getContextClassLoader();
      thread.setContextClassLoader(new ClassLoader(user, loader) {});
      MDC.put("user", user);
      ThreadContext.put("user", user);
      ThreadContext.push(user);
      REGISTERED.set(user);
      PRIVATE.set(user);
      SecurityContextHolder.getContext()
          .setAuthentication(new TestingAuthenticationToken(user, ""));
      try (Scope unused = Context.current().with(TRACE, user).makeCurrent()) {
        return io.grpc.Context.current().withValue(CALL, user).call(work);
      } finally {
        thread.setContextClassLoader(loader);
        MDC.clear();
        ThreadContext.clearAll();
        REGISTERED.remove();
        PRIVATE.remove();
        SecurityContextHolder.getContext().setAuthentication(null);
      }
    }

    /** The user in each context, which is just one name if they all agree. */
    static String user() {
      Authentication user = SecurityContextHolder.getContext().getAuthentication();
      String loader = Thread.currentThread().getContextClassLoader().getName();
      List<String> all =
          Arrays.asList(
              MDC.get("user"),
              ThreadContext.get("user"),
              ThreadContext.getDepth() == 0 ? null : ThreadContext.peek(),
              REGISTERED.get(),
              user == null ? null : user.getName(),
              Context.current().get(TRACE),
              CALL.get(),
              "app".equals(loader) ? null : loader);
      return all.stream().distinct().count() == 1 ? String.valueOf(all.get(0)) : all.toString();
    }

    @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
    static String pooled() {
      return user();
    }

    @Retry(backoff = "1ms")
    static CompletableFuture<String> retried(AtomicInteger attempts) {
      return attempts.getAndIncrement() == 0
          ? failedFuture(new IOException())
          : completedFuture(user());
    }

    @Retry(backoff = "1ms")
    static Mono<String> resubscribed(AtomicInteger attempts) {
      return attempts.getAndIncrement() == 0
          ? Mono.error(new IOException())
          : Mono.fromSupplier(Main::user);
    }

    @Timeout("10ms")
    @Fallback("standIn")
    static CompletableFuture<String> silent() {
      return new CompletableFuture<>();
    }

    static CompletableFuture<String> standIn() {
      return completedFuture(user());
    }

    @Bulkhead(value = 1, queue = 1)
    static CompletableFuture<String> queued(CompletableFuture<String> work) {
      String user = user();
      return work.thenApply(done -> user);
    }

    @Fallback("report")
    static CompletableFuture<String> shared(CompletableFuture<String> work) {
      return work;
    }

    @Timeout("1h")
    @Fallback("report")
    static CompletableFuture<String> sharedAndTimed(CompletableFuture<String> work) {
      return work;
    }

    static CompletableFuture<String> report() {
      return completedFuture(user() + " " + PRIVATE.get());
    }

    static String moved(String how) throws Exception {
      Callable<String> call =
          switch (how) {
            case "pool" -> Main::pooled;
            case "retry" -> () -> retried(new AtomicInteger()).get();
            case "mono" -> () -> resubscribed(new AtomicInteger()).block();
            default -> () -> silent().get();
          };
      return as("ann", call) + " " + as("bob", call) + " " + call.call();
    }

    static String afterQueueing() throws Exception {
      CompletableFuture<String> work = new CompletableFuture<>();
      CompletableFuture<String> first = as("ann", () -> queued(work));
      CompletableFuture<String> second = as("bob", () -> queued(completedFuture("")));
      as("ann", () -> work.complete(""));
      return first.get() + " " + second.get();
    }

    static String failedByAnother() throws Exception {
      CompletableFuture<String> work = new CompletableFuture<>();
      List<CompletableFuture<String>> calls =
          List.of(
              as("ann", () -> shared(work)), as("bob", () -> sharedAndTimed(work)), shared(work));
      String completer =
          as("eve", () -> work.completeExceptionally(new IOException()) ? user() : "too late");
      return calls.stream().map(CompletableFuture::join).toList() + " " + completer;
    }

    static final CompletableFuture<String> RELEASE = new CompletableFuture<>();
    static final CountDownLatch BLOCKED = new CountDownLatch(100);

    @Fallback("block")
    static CompletableFuture<String> flooded(CompletableFuture<String> work) {
      return work;
    }

    static CompletableFuture<String> block() {
      BLOCKED.countDown();
      return completedFuture(RELEASE.join());
    }

    static int peakThreadsInAFlood() throws Exception {
      CompletableFuture<String> work = new CompletableFuture<>();
      List<CompletableFuture<String>> calls = new ArrayList<>();
      for (int i = 0; i < 2_000; i++) {
        calls.add(flooded(work));
      }
      work.completeExceptionally(new IOException());
      BLOCKED.await();
      silent().get();
      retried(new AtomicInteger()).get();
      RELEASE.complete("");
      calls.forEach(CompletableFuture::join);
      return ManagementFactory.getThreadMXBean().getPeakThreadCount();
    }
  }

  @BeforeAll
  static void start() {
    app = Jvm.of(Main.class).start();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pool", "retry", "mono", "fallback"})
  void workOnAnotherThreadRunsInItsCallersContextAndLeavesNoneBehind(String how) {
    assertThat(app.call("moved", how)).isEqualTo("ann bob null");
  }

  @Test
  void aQueuedCallDoesNotRunInTheContextOfTheCallThatFreedItsSlot() {
    assertThat(app.call("afterQueueing")).isEqualTo("ann bob");
  }

  @Test
  void aFallbackSeesNoThreadLocalOfTheThreadThatFailedItsFuture() {
    assertThat(app.call("failedByAnother")).isEqualTo("[ann null, bob null, null null] eve");
  }

  @Test
  void blockingFallbacksTakeBoundedThreadsWhileOtherMethodsStillTimeOutAndRetry() {
    assertThat(Integer.parseInt(app.call("peakThreadsInAFlood"))).isLessThan(250);
  }
}
