package dev.fusebox.tests.frameworks;

import static dev.fusebox.tests.frameworks.Calls.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Bulkhead;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An interface's method, as classes, proxies and decorators implement it side by side. */
class InterfacesIT {
  private static App app;

  public interface Partner {
    @RateLimited("4/h")
    String alone();

    @RateLimited(value = "4/h", name = "forwarded")
    String forwarded();

    @RateLimited(value = "4/h", name = "decorated")
    String decorated();

    @RateLimited(value = "4/h", name = "twice")
    String twice();

    @Retry(backoff = "1ms")
    @RateLimited(value = "3/h", name = "retried")
    @Bulkhead(value = 1, name = "retried", isolation = Bulkhead.Isolation.THREAD_POOL)
    String retried();
  }

  static class Decorator implements Partner {
    final Partner remote = Main.proxy(Partner.class, (self, method, args) -> "remote");
    int attempts;

    @Override
    public String alone() {
      return "stub";
    }

    @Override
    public String forwarded() {
      return "real";
    }

    @Override
    public String decorated() {
      return remote.decorated();
    }

    @Override
    public String twice() {
      return remote.twice() + remote.twice();
    }

    @Override
    public String retried() {
      if (++attempts < 3) {
        throw new IllegalArgumentException();
      }
      return "attempt " + attempts;
    }
  }

  interface Store<T> {
    String save(T item);
  }

  interface Names extends Store<String> {}

  static class PlainNames implements Names {
    @Override
    public String save(String name) {
      return "saved";
    }
  }

  static class AuditedNames extends PlainNames {
    @Override
    public String save(String name) {
      return super.save(name);
    }
  }

  static class Numbers implements Store<Long> {
    @Override
    public String save(Long number) {
      return "saved";
    }
  }

  static class Main {
    static final Store<String> names = new AuditedNames();
    static final Store<Long> numbers = new Numbers();

    public static void main(String[] args) throws Exception {
      Puppet.serve(Main.class);
    }

    static <T> T proxy(Class<T> type, InvocationHandler handler) {
      return type.cast(
          Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    static String besideAClass() throws Exception {
      Decorator stub = new Decorator();
      return admitted(stub.remote::alone) + " " + admitted(stub::alone);
    }

    static int forwarded() throws Exception {
      Partner real = new Decorator();
      return admitted(proxy(Partner.class, (self, method, args) -> real.forwarded())::forwarded);
    }

    static int decorated() throws Exception {
      return admitted(new Decorator()::decorated);
    }

    static int twice() throws Exception {
      return admitted(new Decorator()::twice);
    }

    static String retried() {
      Partner real = new Decorator();
      return proxy(Partner.class, (self, method, args) -> real.retried()).retried();
    }

    static String name() {
      return names.save("a");
    }

    static String number() {
      return numbers.save(1L);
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

  @Test
  void aProxyStaysGuardedBesideAClass() {
    assertThat(app.call("besideAClass")).isEqualTo("4 4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"forwarded", "decorated"})
  void aCallThatPassesBetweenAProxyAndAClassIsChargedOnce(String direction) {
    assertThat(app.call(direction)).isEqualTo("4");
  }

  @Test
  void aSecondCallFromOneBodyIsChargedItself() {
    assertThat(app.call("twice")).isEqualTo("2");
  }

  @Test
  void eachAttemptIsChargedOnceAlsoOnAnotherThread() {
    assertThat(app.call("retried")).isEqualTo("attempt 3");
  }

  @Test
  void aFaultOnAnInheritedMethodHitsTheImplementationsOfThatInterface() {
    String target = Names.class.getName() + "#save";
    assertThat(app.call("name")).isEqualTo("saved");

    Fault fault = app.instance().addFault(FaultSpec.on(target).naturalError().build());
    assertThat(app.call("name")).contains("InjectedFaultException");
    assertThat(app.call("number")).isEqualTo("saved");

    app.instance().removeFault(fault.id());
    assertThat(app.call("name")).isEqualTo("saved");
  }

  @Test
  void aSettingOnAnInterfaceChargesASuperCallOnce() {
    String target = Store.class.getName() + "#save";
    app.instance()
        .set(
            new SettingsChange(
                target, Map.of("rateLimited", "1/h", "rateLimited.name", "store"), null, null));
    try {
      assertThat(app.call("name")).isEqualTo("saved");
      assertThat(app.call("number")).contains("RateLimitedException");
    } finally {
      app.instance().unset(target, List.of());
    }
  }
}
