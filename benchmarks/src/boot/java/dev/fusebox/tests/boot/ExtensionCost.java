package dev.fusebox.tests.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.fusebox.Observed;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.junit.Agent;
import dev.fusebox.junit.FuseboxTest;
import dev.fusebox.junit.InjectFault;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.StubMethod;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Prints what the JUnit extension adds to tests: {@code scripts/measure/extension-cost}. */
class ExtensionCost {
  private static final int TESTS = 100;

  static class Plain {
    @RepeatedTest(TESTS)
    void test() {}
  }

  @FuseboxTest
  static class Idle extends Plain {}

  static class Typical {
    @Observed
    void work() {}

    @RepeatedTest(TESTS)
    @InjectFault(target = "*$Typical#work", delay = "1us")
    void test(Agent agent) {
      work();
      agent.assertThat("*$Typical#work").injected(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 1000})
  void measure(int targets) {
    Cli.Result result = Cli.finish(Jvm.of(ExtensionCost.class).fullSpeed().args("" + targets));
    assertThat(result.status()).as(result.err()).isZero();
    System.out.print(targets + " targets\n" + result.out());
  }

  /** Runs in a fresh JVM under the agent, with so many targets. */
  public static void main(String[] args) throws ReflectiveOperationException {
    callNewTargets(Integer.parseInt(args[0]));
    List.of(Plain.class, Plain.class, Idle.class, Idle.class, Typical.class)
        .forEach(ExtensionCost::time);
  }

  private static void callNewTargets(int count) throws ReflectiveOperationException {
    DynamicType.Builder<?> type = new ByteBuddy().subclass(Object.class).name("com.example.Many");
    for (int i = 0; i < count; i++) {
      type =
          type.defineMethod("method" + i, void.class, Modifier.PUBLIC | Modifier.STATIC)
              .intercept(StubMethod.INSTANCE)
              .annotateMethod(AnnotationDescription.Builder.ofType(Observed.class).build());
    }
    Class<?> many = type.make().load(ExtensionCost.class.getClassLoader()).getLoaded();
    for (Method method : many.getDeclaredMethods()) {
      method.invoke(null);
    }
  }

  private static void time(Class<?> tests) {
    long start = System.nanoTime();
    Events events =
        EngineTestKit.engine("junit-jupiter").selectors(selectClass(tests)).execute().testEvents();
    double whole = (System.nanoTime() - start) / 1e6;
    events.assertStatistics(statistics -> statistics.succeeded(TESTS));
    List<Double> millis =
        events.executions().map(run -> run.getDuration().toNanos() / 1e6).toList();
    System.out.printf(
        "  %-8s the class %6.0f ms, its first test %6.1f ms, the median test %5.1f ms%n",
        tests.getSimpleName(),
        whole,
        millis.get(0),
        millis.stream().sorted().toList().get(TESTS / 2));
  }
}
