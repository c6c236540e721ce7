package dev.fusebox.tests.frameworks;

import static dev.fusebox.tests.frameworks.Calls.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.CALLS_REAL_METHODS;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.mockingDetails;
import static org.mockito.Mockito.when;
import static org.mockito.Mockito.withSettings;

import dev.fusebox.Bulkhead;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.easymock.EasyMock;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.MockedStatic;
import org.mockito.Mockito;

/** Mocks are not the code, and a spy sees each call once. */
class TestDoublesIT {
  private static App app;

  public interface Api {
    @RateLimited("1/h")
    String get();
  }

  public abstract static class Ledger implements Api {
    @RateLimited("1/h")
    public String book() {
      return "real";
    }

    @RateLimited("1/h")
    static String rate() {
      return "real";
    }
  }

  public static class Flaky {
    int runs;

    @Retry(backoff = "1ms")
    public String now() {
      if (++runs % 3 != 0) {
        throw new IllegalArgumentException();
      }
      return "run " + runs;
    }

    @Retry(backoff = "1ms")
    public CompletableFuture<String> later() {
      return ++runs % 3 != 0
          ? CompletableFuture.failedFuture(new IllegalArgumentException())
          : CompletableFuture.completedFuture("run " + runs);
    }

    @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
    public String pooled() {
      return "run " + ++runs;
    }
  }

  static class Main {
    public static void main(String[] args) throws Exception {
      Puppet.serve(Main.class);
    }

    static String mockito(String maker) throws Exception {
      Api api = mock(Api.class, withSettings().mockMaker(maker));
      when(api.get()).thenReturn("stub");
      if (maker.endsWith("proxy")) {
        return "" + admitted(api::get);
      }
      Ledger ledger = mock(Ledger.class, withSettings().mockMaker(maker));
      return "" + Math.min(admitted(api::get), admitted(() -> ledger.get() + ledger.book()));
    }

    static int statics() throws Exception {
      try (MockedStatic<Ledger> unused = mockStatic(Ledger.class)) {
        return admitted(Ledger::rate);
      }
    }

    static int real() throws Exception {
      Ledger ledger =
          new Ledger() {
            @Override
            public String get() {
              return "";
            }
          };
      return admitted(ledger::book);
    }

    static String easyMock() throws Exception {
      Api api = EasyMock.niceMock(Api.class);
      Ledger ledger = EasyMock.niceMock(Ledger.class);
      EasyMock.replay(api, ledger);
      return admitted(api::get) + " " + admitted(() -> ledger.get() + ledger.book());
    }

    static String spy(String maker) {
      Flaky spy =
          mock(
              Flaky.class,
              withSettings()
                  .mockMaker(maker)
                  .spiedInstance(new Flaky())
                  .defaultAnswer(CALLS_REAL_METHODS));
      return List.of(spy.now(), spy.later().join(), spy.pooled())
          + " in "
          + mockingDetails(spy).getInvocations().size();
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
  @ValueSource(strings = {"mock-maker-inline", "mock-maker-subclass", "mock-maker-proxy"})
  void mockitosMocksAreNotGuarded(String maker) {
    assertThat(app.call("mockito", maker)).isEqualTo("10");
  }

  @Test
  void mockedStaticMethodsAreNotGuarded() {
    assertThat(app.call("statics")).isEqualTo("10");
  }

  @Test
  void easyMocksMocksAreNotGuarded() {
    assertThat(app.call("easyMock")).isEqualTo("10 10");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mock-maker-inline", "mock-maker-subclass"})
  void aSpysRealMethodsAreGuardedAndItSeesEachCallOnce(String maker) {
    assertThat(app.call("spy", maker)).isEqualTo("[run 3, run 6, run 7] in 3");
  }

  @Test
  void mocksAreNotGuardedIfMockitosAgentComesFirst() throws Exception {
    Path jar = Path.of(Mockito.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (App second = Jvm.of(Main.class).flags("-javaagent:" + jar).start()) {
      assertThat(second.call("mockito", "mock-maker-inline")).isEqualTo("10");
      assertThat(second.call("statics")).isEqualTo("10");
      assertThat(second.call("real")).isEqualTo("1");
    }
  }
}
