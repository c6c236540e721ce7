package dev.fusebox.tests.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kotlin works by the functions and names in its source. The program is {@code Program.kt}. */
class KotlinIT {
  private static final String PACKAGE = "com.example.kotlin.";

  private static App app;

  @BeforeAll
  static void start() {
    app =
        Jvm.launching("-cp", System.getProperty("java.class.path"), PACKAGE + "ProgramKt").start();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "defaultArgument",
        "overloads",
        "jvmStatic",
        "interfaceBody",
        "superCall",
        "delegation",
        "privateByAccessor",
        "topLevel",
        "multifile",
        "valueClass",
        "hiddenFromJava",
        "parameterName"
      })
  void aLimitOfFourAdmitsFourCallsThrough(String route) {
    assertThat(app.call(route)).isEqualTo("4");
  }

  @Test
  void fallbacksAndKeysAreFoundByTheirNamesInTheSource() {
    assertThat(app.call("fallbacks")).isEqualTo("[queued, unknown a, nowhere]");
  }

  @Test
  void aClasssAnnotationCoversItsFunctionsAndNothingThatIsGenerated() {
    assertThat(app.call("dataClass")).isEqualTo("10 4");
    assertThat(app.instance().targets(PACKAGE + "Basket"))
        .extracting(TargetStats::name)
        .containsExactly(PACKAGE + "Basket#total");
  }

  @ParameterizedTest
  @CsvSource({"Plain#inner, inner", "Plain#byId, byId", "Plain#create, create"})
  void aFaultNamesAFunctionAsItsSourceDoes(String target, String call) {
    app.instance().addFault(FaultSpec.on(PACKAGE + target).naturalError().build());

    assertThat(app.call(call)).contains("InjectedFaultException");
    assertThat(app.target(target).injected()).isEqualTo(1);
  }

  @Test
  void anInlineFunctionIsListed() {
    assertThat(app.instance().status().problems())
        .anyMatch(
            problem ->
                problem.subject().endsWith("ProgramKt#copied")
                    && problem.message().contains("inline"))
        .noneMatch(
            problem ->
                problem.message().contains("inline") && !problem.subject().endsWith("#copied"));
  }

  @Test
  void mockKsMocksAreNotGuardedAndItsSpySeesEachCallOnce() {
    assertThat(app.call("mockK")).isEqualTo("10 10 pooled");
  }
}
