package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.Event;
import java.io.FileNotFoundException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Guards of one name in classes that load at different times. */
@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class SharedNamesTest {
  static class Early {
    @RateLimited(value = "1/m", name = "api")
    static void call() {}
  }

  static class Late {
    @RateLimited(value = "1/m", name = "api")
    static void call() {}
  }

  static class Clashing {
    @RateLimited(value = "5/m", name = "api")
    @Fallback("first")
    static void call() {}

    static void first(FileNotFoundException e) {}

    static void second() {}
  }

  @Test
  void aRuleThatComesWithALaterClassChangesTheGuardForAllWithNoProblem() {
    Early.call();
    rig().set("*$Late#call", "rateLimited", "3/m");
    rig().advance("1m");

    Late.call();
    rig().advance("1m");
    Early.call();
    Early.call();
    Late.call();

    assertThatThrownBy(Early::call).isInstanceOf(RateLimitedException.class);
    assertThat(rig().eventTypes()).doesNotContain(Event.Type.PROBLEM);
  }

  @Test
  void aRuleThatCameWithAnEarlierClassReachesALaterOne() {
    rig().set("*$Early#call", "rateLimited", "2/m");

    Early.call();
    Late.call();

    assertThatThrownBy(Late::call).isInstanceOf(RateLimitedException.class);
    assertThat(rig().eventTypes()).doesNotContain(Event.Type.PROBLEM);
  }

  @Test
  void aMethodWhoseRulesAreUnusableDoesNotClashWithALaterClass() {
    rig().set("*$Early#call", "rateLimited.name", "other");
    rig().set("*$Early#call", "fallback", "absent");
    rig().set("*$Late#call", "rateLimited", "3/m");

    Early.call();
    rig().advance("1m");
    Late.call();

    assertThat(rig().problems()).singleElement().asString().contains("Early#call", "absent");
  }

  /** The test's loader fails if it is asked for a class file under the agent's lock. */
  @Test
  void aClashIsNamedThoughTheAnnotationsNeedClassFilesThatTheRulesDoNot() {
    Early.call();
    rig().set("*$Clashing#call", "fallback", "second");
    rig().set("*$Clashing#call", "rateLimited.name", "other");
    rig().set("*$Early#call", "rateLimited.name", "other");

    Clashing.call();

    assertThat(rig().problems()).singleElement().asString().contains("name: 'other'", "Early#call");
  }
}
