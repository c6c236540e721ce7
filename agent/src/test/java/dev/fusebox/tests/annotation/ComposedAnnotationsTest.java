package dev.fusebox.tests.annotation;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.Retry;
import dev.fusebox.agent.engine.Woven;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class ComposedAnnotationsTest {
  @Retry(attempts = 2)
  @Resilient
  @interface Persistent {}

  @Retry(attempts = 4)
  @interface Stubborn {}

  /** It and {@link Persistent} are on each other. */
  @Persistent
  @Fallback("spare")
  @interface Resilient {}

  @Retention(RetentionPolicy.RUNTIME)
  @RateLimited(value = "1/m", per = "tenant")
  @interface PerTenant {
    String path() default "/";
  }

  @Key("tenant")
  @interface Tenant {}

  static class Client {
    int runs;

    @Resilient
    String deep() {
      throw new IllegalArgumentException("run " + ++runs);
    }

    @Resilient
    @Retry(attempts = 3)
    String overridden() {
      throw new IllegalArgumentException("run " + ++runs);
    }

    @Persistent
    @Stubborn
    String ambiguous() {
      return "";
    }

    @PerTenant
    @RateLimited("2/m")
    void limited(@Tenant String tenant) {}

    String spare(Throwable cause) {
      return "spare after " + cause.getMessage();
    }
  }

  @Test
  void anAnnotationCarriesOursAtAnyDepthAndTheNearestWins() {
    assertThat(new Client().deep()).isEqualTo("spare after run 2");
    assertThat(new Client().overridden()).isEqualTo("spare after run 3");
  }

  @Test
  void twoThatDisagreeAreUnusable() {
    assertThatThrownBy(new Client()::ambiguous)
        .hasMessageContainingAll("#ambiguous", "@Retry twice");
  }

  @Test
  void aCarriedLimitAppliesBesideTheMethodsOwn() {
    Client client = new Client();

    client.limited("a");
    assertThatThrownBy(() -> client.limited("a")).isInstanceOf(RateLimitedException.class);
    client.limited("b");
    assertThatThrownBy(() -> client.limited("c")).isInstanceOf(RateLimitedException.class);
  }

  @PerTenant
  interface Api {
    void get(@Tenant String tenant);
  }

  static class Remote implements Api {
    @Override
    public void get(String tenant) {}
  }

  @Test
  void itIsInheritedFromATypeAndItsOwnAttributesAreNoTargets() {
    new Remote().get("a");

    assertThatThrownBy(() -> new Remote().get("a")).isInstanceOf(RateLimitedException.class);
    assertThat(Api.class.getAnnotation(PerTenant.class).path()).isEqualTo("/");
    assertThat(rig().problems()).noneMatch(problem -> problem.contains("PerTenant"));
  }
}
