package dev.fusebox.tests.annotation;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Bulkhead;
import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.Woven;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class PlacementTest {
  private static void assertChargedOnce(Runnable call) {
    call.run();
    assertThatThrownBy(call::run).isInstanceOf(RateLimitedException.class);
  }

  static class Kinds {
    @RateLimited("1/m")
    private void secret() {}

    @RateLimited("1/m")
    static void shared() {}

    @RateLimited("1/m")
    final void fixed() {}

    @RateLimited("1/m")
    synchronized void locked() {}

    @RateLimited("1/m")
    void inner() {}

    void outer() {
      inner();
    }
  }

  @Test
  void everyKindOfMethodIsGuardedAcrossAllObjects() {
    assertChargedOnce(() -> new Kinds().secret());
    assertChargedOnce(Kinds::shared);
    assertChargedOnce(new Kinds()::fixed);
    assertChargedOnce(new Kinds()::locked);
    assertChargedOnce(new Kinds()::outer);
  }

  static class Generic implements Function<String, String> {
    int runs;

    @Override
    @Retry
    @Bulkhead(1)
    public String apply(String given) {
      runs++;
      throw new IllegalStateException();
    }
  }

  @Test
  void aBridgeIsNotGuardedAgain() {
    Generic generic = new Generic();
    Function<String, String> function = generic;

    assertThatThrownBy(
            () -> {
              var unused = function.apply("x");
            })
        .isInstanceOf(IllegalStateException.class);
    assertThat(generic.runs).isEqualTo(3);
    assertThat(rig().names()).filteredOn(name -> name.contains("$Generic")).hasSize(1);
  }

  interface Store<T> {
    @RateLimited(value = "1/m", per = "id")
    void save(@Key("id") T id);

    @RateLimited("1/m")
    default void flush() {}
  }

  static class Plain implements Store<String> {
    @Override
    public void save(String id) {}
  }

  static class Auditing extends Plain {
    @Override
    public void save(String id) {
      super.save(id);
    }

    @Override
    public void flush() {
      super.flush();
    }
  }

  interface Buffered extends Store<String> {
    @Override
    default void flush() {
      Store.super.flush();
    }
  }

  static class BufferedStore extends Plain implements Buffered {}

  @Test
  void anInterfacesAnnotationsCoverItsImplementationsAndSuperCallsAreNotChargedAgain() {
    Store<String> auditing = new Auditing();
    assertChargedOnce(() -> auditing.save("a"));
    assertChargedOnce(auditing::flush);
    assertChargedOnce(new BufferedStore()::flush);
    assertThat(rig().target("Plain#save").calls() + rig().target("Store#flush").calls()).isZero();

    assertChargedOnce(() -> new Plain().save("a"));
    assertChargedOnce(new Plain()::flush);
    assertThat(rig().problems()).isEmpty();
  }

  static class Parent {
    @Fallback("spare")
    String find() {
      return "parent";
    }

    private String spare() {
      return "parent's spare";
    }
  }

  static class Child extends Parent {
    @Override
    String find() {
      throw new IllegalStateException();
    }
  }

  @Test
  void anInheritedAnnotationKeepsItsPrivateFallback() {
    assertThat(new Child().find()).isEqualTo("parent's spare");
  }

  @RateLimited("1/m")
  static class Whole {
    public void first() {}

    @RateLimited("2/m")
    public void own() {}

    @Fallback("spare")
    public String risky() {
      return "risky";
    }

    public String spare() {
      return "spare";
    }

    void hidden() {}

    @Override
    public String toString() {
      return "whole";
    }
  }

  @Test
  void aClasssAnnotationCoversItsPublicMethodsButNotObjectsOrFallbacks() {
    Whole whole = new Whole();

    assertChargedOnce(whole::first);
    whole.own();
    assertChargedOnce(whole::own);
    assertThat(List.of(whole.risky(), whole.risky(), whole.risky()))
        .containsExactly("risky", "spare", "spare");
    assertThat(rig().names()).filteredOn(name -> name.contains("$Whole")).hasSize(3);
  }

  interface Unimplemented {
    @Timeout("1s")
    void run();
  }

  static class Unaware {
    public void run() {}
  }

  static class Combined extends Unaware implements Unimplemented {}

  @Retry
  static class NothingPublic {
    void run() {}
  }

  @Test
  void anAnnotationThatWeavesNothingIsReported() {
    Unimplemented lambda = () -> {};
    lambda.run();
    new Combined().run();
    new NothingPublic().run();

    assertThat(rig().problems())
        .anyMatch(problem -> problem.contains("Unimplemented#run") && problem.contains("lambda"))
        .anyMatch(
            problem -> problem.contains("Combined#run") && problem.contains("override it here"))
        .anyMatch(problem -> problem.contains("NothingPublic: @Retry on a class"));
  }
}
