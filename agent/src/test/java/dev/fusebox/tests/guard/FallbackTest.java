package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.agent.engine.Rig;
import dev.fusebox.agent.engine.Woven;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable", "DoNotCallSuggester"})
class FallbackTest {
  static class Overloads {
    @Fallback("fb")
    String get(int id) {
      throw new IllegalStateException();
    }

    @Fallback("fb")
    String get(String id) {
      throw new IllegalStateException();
    }

    String fb(int id) {
      return "int " + id;
    }

    String fb(String id) {
      return "text " + id;
    }
  }

  @Test
  void eachOverloadGetsItsOwnFallbackArgumentsAndRow() {
    Overloads overloads = new Overloads();

    assertThat(List.of(overloads.get(1), overloads.get("a"), overloads.get(2)))
        .containsExactly("int 1", "text a", "int 2");
    assertThat(rig().target("#get(int)").fallbacks()).isEqualTo(2);
    assertThat(rig().target("#get(String)").fallbacks()).isEqualTo(1);
  }

  static class Shapes {
    private String field = "injected";

    @Fallback("zero")
    long wide(int a, long b, double c, String... rest) {
      throw new IllegalStateException();
    }

    private long zero(Throwable cause) {
      return field.length();
    }

    @Fallback("nothing")
    void quiet(int a, int b) {
      throw new IllegalStateException();
    }

    private void nothing(Throwable cause) {
      field = "fell back";
    }

    @Fallback("joined")
    static String varargs(String... parts) {
      throw new IllegalStateException();
    }

    private static String joined(String... parts) {
      return String.join("+", parts);
    }

    @Fallback("original")
    String reassigning(String name) {
      name = "changed";
      throw new IllegalStateException(name);
    }

    String original(String name) {
      return name;
    }

    @Fallback(value = "spare", in = Spares.class)
    String elsewhere() {
      throw new IllegalStateException();
    }
  }

  static class Spares {
    private static String spare() {
      return "spare";
    }
  }

  @Test
  void everyShapeOfFallbackBinds() {
    Shapes shapes = new Shapes();

    assertThat(shapes.wide(1, 2, 3, "x")).isEqualTo(8);
    shapes.quiet(1, 2);
    assertThat(shapes.field).isEqualTo("fell back");
    assertThat(Shapes.varargs("a", "b")).isEqualTo("a+b");
    assertThat(shapes.reassigning("given")).isEqualTo("given");
    assertThat(shapes.elsewhere()).isEqualTo("spare");
  }

  @Test
  void manyThreadsAllGetTheFallbackOfTheRealInstance() throws Exception {
    Shapes shapes = new Shapes();
    List<Rig.Running<Long>> threads = new ArrayList<>();
    for (int i = 0; i < 32; i++) {
      threads.add(
          rig().start(() -> IntStream.range(0, 1000).mapToLong(n -> shapes.wide(n, 0, 0)).sum()));
    }

    for (Rig.Running<Long> thread : threads) {
      assertThat(thread.result().get()).isEqualTo(8000);
    }
    assertThat(rig().target("#wide").fallbacks()).isEqualTo(32_000);
  }

  static class Picky {
    final IOException own = new IOException("own");

    @Fallback(value = "fb", ignore = SQLException.class)
    String call(Throwable thrown, int unused) throws Throwable {
      throw thrown;
    }

    String fb(Throwable cause) {
      return "any";
    }

    String fb(IOException cause) {
      return "io";
    }

    @Fallback("again")
    String load(boolean rethrow) throws IOException {
      throw new IOException("first");
    }

    String again(boolean rethrow, IOException cause) throws IOException {
      throw rethrow ? cause : own;
    }

    @RateLimited("1/m")
    @Fallback("frames")
    int refused() {
      return -1;
    }

    int frames(RateLimitedException refusal) {
      return refusal.getStackTrace().length;
    }
  }

  @Test
  void theMostSpecificOverloadWinsAndErrorsAndIgnoredExceptionsPass() throws Throwable {
    Picky picky = new Picky();

    assertThat(picky.call(new AccessDeniedException("f"), 0)).isEqualTo("io");
    assertThat(picky.call(new IllegalStateException(), 0)).isEqualTo("any");
    for (Throwable passes : List.of(new SQLException(), new AssertionError())) {
      assertThatThrownBy(() -> picky.call(passes, 0)).isSameAs(passes);
    }
  }

  @Test
  void aFallbackThatThrowsGivesItsOwnExceptionWithTheOriginalAttached() {
    Picky picky = new Picky();

    assertThatThrownBy(() -> picky.load(false)).isSameAs(picky.own);
    assertThat(picky.own.getSuppressed())
        .singleElement()
        .extracting(Throwable::getMessage)
        .isEqualTo("first");
    assertThatThrownBy(() -> picky.load(true)).hasMessage("first").hasNoSuppressedExceptions();
  }

  @Test
  void aRefusalThatAFallbackAnswersHasNoStackTrace() {
    Picky picky = new Picky();
    picky.refused();

    assertThat(picky.refused()).isZero();
  }

  static class Base<T> {
    protected T fb(T given) {
      return given;
    }
  }

  interface WithDefault {
    default String byDefault(String given) {
      return "default";
    }
  }

  static class Sub extends Base<String> implements WithDefault {
    @Fallback("fb")
    String generic(String given) {
      throw new IllegalStateException();
    }

    @Fallback("byDefault")
    String inherited(String given) {
      throw new IllegalStateException();
    }
  }

  @Test
  void aFallbackMayBeInheritedFromAGenericSuperclassOrAnInterface() {
    assertThat(new Sub().generic("x")).isEqualTo("x");
    assertThat(new Sub().inherited("x")).isEqualTo("default");
  }
}
