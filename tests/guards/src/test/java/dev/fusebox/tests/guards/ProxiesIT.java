package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.Timeout;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import feign.Feign;
import feign.RequestLine;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.MethodInterceptor;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Real proxies, real threads and the application's own Reactor, under the packaged agent. */
class ProxiesIT {
  private static App app;

  public interface Points {
    @RequestLine("GET /points")
    @CircuitBreaker(minCalls = 2, openFor = "1h")
    @Fallback("none")
    String fetch();

    @RequestLine("GET /other")
    String unannotated();

    default String none() {
      return "none";
    }
  }

  public interface Limited {
    @RateLimited("1/h")
    String once();
  }

  public static class Real implements Limited {
    @Override
    public String once() {
      return "ran";
    }
  }

  public static class Bean {
    @RateLimited("1/h")
    public String once() {
      return "ran";
    }
  }

  public static class Extended {
    @RateLimited("1/h")
    public String once() {
      return "ran";
    }
  }

  static class Early {
    static final String FIRST = load();

    @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
    static String load() {
      return Thread.currentThread().getName();
    }
  }

  static class Main {
    static String early() {
      return Early.FIRST + " " + Early.load();
    }

    static final AtomicInteger requests = new AtomicInteger();
    static final Semaphore release = new Semaphore(0);
    static Points points;

    public static void main(String[] args) throws Exception {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext(
          "/",
          exchange -> {
            requests.incrementAndGet();
            exchange.sendResponseHeaders(500, -1);
            exchange.close();
          });
      server.start();
      points =
          Feign.builder().target(Points.class, "http://localhost:" + server.getAddress().getPort());
      Puppet.serve(Main.class);
      server.stop(0);
    }

    static String feign() {
      return Stream.generate(points::fetch).limit(5).toList() + " after " + requests + " requests";
    }

    static String unannotated() {
      return points.unannotated();
    }

    private static String twice(Supplier<String> call) {
      String first = call.get();
      try {
        return first + " " + call.get();
      } catch (RateLimitedException e) {
        return first + " refused";
      }
    }

    static String jdkProxy() {
      Limited real = new Real();
      Limited proxy =
          (Limited)
              Proxy.newProxyInstance(
                  Main.class.getClassLoader(),
                  new Class<?>[] {Limited.class},
                  (self, method, args) -> real.once());
      return twice(proxy::once);
    }

    static String delegatingCglib() {
      Bean bean = new Bean();
      return twice(
          ((Bean)
                  Enhancer.create(
                      Bean.class, (MethodInterceptor) (self, method, args, proxy) -> bean.once()))
              ::once);
    }

    static String extendingCglib() {
      return twice(
          ((Extended)
                  Enhancer.create(
                      Extended.class,
                      (MethodInterceptor)
                          (self, method, args, proxy) -> proxy.invokeSuper(self, args)))
              ::once);
    }

    @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
    static String where(String failure) throws IOException {
      if (!failure.isEmpty()) {
        throw new IOException(failure);
      }
      return Thread.currentThread().getName();
    }

    @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
    @Timeout("200ms")
    static void stubborn() {
      release.acquireUninterruptibly();
    }

    static void letGo() {
      release.release();
    }

    @Timeout("50ms")
    @Fallback("spare")
    static Mono<String> never() {
      return Mono.never();
    }

    static Mono<String> spare() {
      return Mono.just("spare");
    }

    @RateLimited("1/h")
    static Flux<Integer> numbers() {
      return Flux.range(1, 3);
    }

    static String reactor() {
      Flux<Integer> numbers = numbers();
      return never().block()
          + " "
          + numbers
              .concatWith(numbers)
              .onErrorReturn(RateLimitedException.class, -1)
              .collectList()
              .block();
    }
  }

  @BeforeAll
  static void start() {
    app = Jvm.of(Main.class).flags("--add-opens=java.base/java.lang=ALL-UNNAMED").start();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @Test
  void anInterfaceThatOnlyFeignImplementsIsGuardedAndCanBeGivenFaults() {
    assertThat(app.call("feign")).isEqualTo("[none, none, none, none, none] after 2 requests");
    assertThat(app.target("Points#fetch").outcomes().open()).isEqualTo(3);

    app.instance()
        .addFault(FaultSpec.on(Points.class.getName() + "#unannotated").naturalError().build());
    assertThat(app.call("unannotated")).contains("InjectedFaultException");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdkProxy", "delegatingCglib", "extendingCglib"})
  void aProxyNeverChargesTwice(String kind) {
    assertThat(app.call(kind)).isEqualTo("ran refused");
  }

  @Test
  void aPoolRunsTheBodyElsewhereAndPassesItsExceptionOn() {
    assertThat(app.call("where", "")).startsWith("fusebox-");
    assertThat(app.call("where", "down")).isEqualTo("threw java.io.IOException: down");
    assertThat(app.target("#where").calls()).isEqualTo(2);
  }

  @Test
  void aStaticInitialiserDoesNotDeadlockWithThePool() {
    assertThat(app.call("early")).startsWith("main fusebox-");
  }

  @Test
  void aPoolLetsTheCallerWalkAwayWhileTheBodyKeepsItsSlot() {
    assertThat(app.call("stubborn")).contains("TimedOutException");
    assertThat(app.call("stubborn")).contains("BulkheadFullException");

    app.call("letGo");
    await().atMost(App.PATIENCE).until(() -> app.target("#stubborn").bulkhead().inUse() == 0);
  }

  @Test
  void theApplicationsOwnReactorIsGuardedForEachSubscription() {
    assertThat(app.call("reactor")).isEqualTo("spare [1, 2, 3, -1]");
  }
}
