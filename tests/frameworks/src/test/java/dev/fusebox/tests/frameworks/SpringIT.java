package dev.fusebox.tests.frameworks;

import static dev.fusebox.tests.frameworks.Calls.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Bulkhead;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Proxy;
import java.util.Map;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.core.annotation.AliasFor;
import org.springframework.data.annotation.Id;
import org.springframework.data.keyvalue.core.KeyValueTemplate;
import org.springframework.data.keyvalue.repository.support.KeyValueRepositoryFactory;
import org.springframework.data.map.MapKeyValueAdapter;
import org.springframework.data.repository.CrudRepository;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Guards beside the annotations and proxies of Spring, Jakarta and JCache. */
@SuppressWarnings("UnusedMethod")
class SpringIT {
  private static App app;

  @Retention(RetentionPolicy.RUNTIME)
  @Transactional
  @interface Work {
    @AliasFor(annotation = Transactional.class, attribute = "readOnly")
    boolean query() default false;
  }

  @Transactional
  abstract static class Service {}

  interface Payments<T> {
    @Transactional
    void pay(T amount);
  }

  static class Writers implements Payments<Long> {
    @Override
    @Retry
    public void pay(Long amount) {}

    @Work
    @Retry
    public void composed() {}

    @Work(query = true)
    @Retry
    public void composedReadOnly() {}

    @jakarta.transaction.Transactional
    @Fallback("spare")
    public void jakarta() {}

    @Transactional
    @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
    public void pooled() {}

    @Transactional
    @Bulkhead(1)
    public void semaphore() {}

    void spare() {}
  }

  static class Heir extends Service {
    @Retry
    public void inherited() {}

    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    @Retry
    public void outside() {}
  }

  @Stateless
  static class SessionBean {
    @Retry
    public void byDefault() {}

    @TransactionAttribute(TransactionAttributeType.NEVER)
    @Retry
    public void never() {}
  }

  static class Unaware {
    @Retry
    public void store() {}
  }

  interface Storing {
    @Transactional
    void store();
  }

  static class ByInterface extends Unaware implements Storing {}

  @jakarta.transaction.Transactional
  static class BySubclass extends Unaware {}

  interface Catalogue {
    @Cacheable("prices")
    String declared();
  }

  static class Prices implements Catalogue {
    @Override
    @Fallback("unknown")
    public String declared() {
      return "";
    }

    @Caching(put = @CachePut("prices"))
    @Fallback("unknown")
    public String grouped() {
      return "";
    }

    @CacheResult
    @Fallback(lastGood = "1m", sameForAll = true)
    public String jcache() {
      return "";
    }

    @CacheEvict("prices")
    @Fallback("unknown")
    public String evicting() {
      return "";
    }

    @Cacheable("prices")
    @Retry
    public String retried() {
      return "";
    }

    String unknown() {
      return "unknown";
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @RateLimited("1/h")
  @interface Partner {
    @AliasFor(annotation = RateLimited.class)
    String value() default "2/h";
  }

  public interface Quotes {
    @RateLimited("1/h")
    @Fallback(value = "spare", on = IllegalStateException.class)
    String quote();
  }

  static class QuoteBean implements Quotes {
    @Override
    @RateLimited("4/h")
    public String quote() {
      return "quote";
    }

    String spare() {
      return "spare";
    }
  }

  public interface Remote {
    @RateLimited(value = "4/h", name = "remote")
    String call();
  }

  public record Owner(@Id String id) {}

  public record Pet(@Id String id) {}

  public interface Owners extends CrudRepository<Owner, String> {}

  public interface Pets extends CrudRepository<Pet, String> {}

  static class Main {
    static Owners owners;
    static Pets pets;

    public static void main(String[] args) throws Exception {
      var factory = new KeyValueRepositoryFactory(new KeyValueTemplate(new MapKeyValueAdapter()));
      owners = factory.getRepository(Owners.class);
      pets = factory.getRepository(Pets.class);
      Puppet.serve(Main.class);
    }

    static String run(String type, String name) throws Throwable {
      Class<?> loaded = Class.forName(SpringIT.class.getName() + "$" + type);
      Object bean = loaded.getDeclaredConstructor().newInstance();
      try {
        if (bean instanceof Writers writers && name.equals("pay")) {
          writers.pay(1L);
        } else {
          loaded.getMethod(name).invoke(bean);
        }
      } catch (ReflectiveOperationException e) {
        throw (Exception) e.getCause();
      }
      return "ran";
    }

    @Partner
    static String byDefault() {
      return "";
    }

    @Partner("3/h")
    static String given() {
      return "";
    }

    static String aliases() throws Exception {
      return admitted(Main::byDefault) + " " + admitted(Main::given);
    }

    static String bean() throws Exception {
      QuoteBean bean = new QuoteBean();
      Quotes proxy = (Quotes) new ProxyFactory(bean).getProxy();
      return admitted(proxy::quote) + " " + admitted(bean::quote);
    }

    static int proxyOfProxy() throws Exception {
      Object client =
          Proxy.newProxyInstance(
              Main.class.getClassLoader(),
              new Class<?>[] {Remote.class},
              (self, method, args) -> "");
      return admitted(((Remote) new ProxyFactory(client).getProxy())::call);
    }

    static String repositories() throws Exception {
      return admitted(() -> owners.findById("a")) + " " + admitted(() -> pets.findById("a"));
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
  @CsvSource({
    "Writers, pay",
    "Writers, composed",
    "Writers, jakarta",
    "Writers, pooled",
    "Heir, inherited",
    "SessionBean, byDefault",
    "ByInterface, store",
    "BySubclass, store"
  })
  void aGuardThatCouldSplitATransactionIsRefusedWhereverThatIsDeclared(String type, String method) {
    assertThat(app.call("run", type, method))
        .contains("IllegalStateException", type + "#" + method, "the transaction of @");
  }

  @ParameterizedTest
  @ValueSource(strings = {"declared", "grouped", "jcache"})
  void aFallbackWhoseValueWouldBeCachedIsRefused(String method) {
    assertThat(app.call("run", "Prices", method)).contains("IllegalStateException", "be cached");
  }

  @ParameterizedTest
  @CsvSource({
    "Writers, composedReadOnly",
    "Writers, semaphore",
    "Heir, outside",
    "SessionBean, never",
    "Unaware, store",
    "Prices, evicting",
    "Prices, retried"
  })
  void aHarmlessPairRuns(String type, String method) {
    assertThat(app.call("run", type, method)).isEqualTo("ran");
  }

  @Test
  void aComposedAnnotationPassesItsAliasedAttributeOn() {
    assertThat(app.call("aliases")).isEqualTo("2 3");
  }

  @Test
  void aBeanBehindAProxyIsGuardedByItsOwnClassAlone() {
    assertThat(app.call("bean")).isEqualTo("4 0");
    assertThat(app.instance().status().problems())
        .noneMatch(problem -> problem.subject().contains("Quote"));
  }

  @Test
  void aProxyOfAProxyChargesOnce() {
    assertThat(app.call("proxyOfProxy")).isEqualTo("4");
  }

  @Test
  void aSettingOnAnInheritedMethodReachesOnlyThatRepository() {
    assertThat(app.call("repositories")).isEqualTo("10 10");

    app.instance()
        .set(
            new SettingsChange(
                Owners.class.getName() + "#findById", Map.of("rateLimited", "3/h"), null, null));

    assertThat(app.call("repositories")).isEqualTo("3 10");
    assertThat(app.target("Owners#findById").outcomes().limited()).isEqualTo(7);
  }
}
