package dev.fusebox.tests.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import com.example.guest.Guest;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Jvm;
import dev.fusebox.junit.Agent;
import dev.fusebox.junit.FuseboxTest;
import dev.fusebox.junit.InjectFault;
import dev.fusebox.junit.TargetAssert;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

/** The JUnit extension on a remote agent. The sample shop's tests use it on their own JVM's. */
class ExtensionIT {
  private static App app;

  @BeforeAll
  static void start() {
    app = Jvm.of(Guest.class).start();
    app.call("extra");
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  private static Optional<Throwable> failureOf(String test, String agent) {
    return EngineTestKit.engine("junit-jupiter")
        .configurationParameter("fusebox.agent", agent)
        .selectors(selectMethod(UsersTests.class, test, Agent.class))
        .execute()
        .testEvents()
        .finished()
        .list()
        .get(0)
        .getRequiredPayload(TestExecutionResult.class)
        .getThrowable();
  }

  private static Optional<Throwable> failureOf(String test) {
    return failureOf(test, app.instanceFile().link());
  }

  @Test
  void aFailedTestLeavesNothingBehindAndOthersFaultsAlone() {
    Fault others = app.instance().addFault(FaultSpec.on("*Guarded#held").naturalError().build());

    assertThat(failureOf("breaksEverythingAndFails").orElseThrow()).hasMessage("its own failure");

    assertThat(app.instance().faults()).extracting(Fault::id).containsExactly(others.id());
    assertThat(app.instance().liveSettings()).isEmpty();
    assertThat(app.call("extra")).isEqualTo("ran");
    assertThat(app.target("#broken").breaker().state()).isEqualTo(BreakerState.CLOSED);
  }

  @Test
  void whatAnOperatorHasSetOutlastsATestThatChangesTheSameThing() {
    Instance instance = app.instance();
    instance.set(new SettingsChange("*Guarded#limited", Map.of("rateLimited", "7/s"), null, null));
    instance.switchFeature(new FeatureChange("extras", false, null, null));
    try {
      assertThat(failureOf("breaksEverythingAndFails")).isPresent();

      assertThat(instance.liveSettings()).extracting(Setting::value).containsExactly("7/s");
      assertThat(app.call("extra")).contains("SwitchedOffException");
    } finally {
      instance.unset("*Guarded#limited", List.of());
      instance.switchFeature(new FeatureChange("extras", true, null, null));
    }
  }

  @Test
  void assertionsFailWithWhatWasSeen() {
    assertThat(failureOf("makesWrongClaims")).isEmpty();
  }

  @Test
  void anAttemptThatAFaultStoppedStillSetOut() {
    assertThat(failureOf("claimsThatAClosedBreakerSentNothing")).isEmpty();
  }

  @Test
  void aFaultCanReplaceOneCallsResult() {
    assertThat(failureOf("replacesTheSecondResult")).isEmpty();
  }

  @Test
  void theJarHoldsItsLibrariesUnderItsOwnNamesAndItsPomBringsNone() throws Exception {
    Path jar =
        Path.of(FuseboxTest.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName))
          .filteredOn(name -> name.endsWith(".class") || name.startsWith("META-INF/services/"))
          .contains("dev/fusebox/control/FaultSpec.class")
          .allMatch(name -> name.startsWith("dev/fusebox/"));
    }
    assertThat(Build.file("junit/dependency-reduced-pom.xml"))
        .content()
        .doesNotContain("<scope>compile</scope>", "<scope>runtime</scope>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "misspellsItsTarget",
        "misspellsItsTargetAndEndsTheFault",
        "misspellsItsTargetAndOutlastsTheLease"
      })
  void aFaultThatMatchedNothingFailsItsTest(String test) {
    assertThat(failureOf(test).orElseThrow()).hasMessageContaining("#borken matched nothing");
  }

  @Test
  void withNoAgentItPrintsTheLineToAdd() {
    assertThat(failureOf("makesWrongClaims", " ").orElseThrow())
        .hasMessageContaining("<argLine>-javaagent:");
  }

  /** Run only by the tests above. */
  @FuseboxTest
  static class UsersTests {
    @BeforeEach
    void countsFromTheSetUpUntilTheBodyBegins(Agent agent) {
      app.call("extra");
      agent.assertThat("*Guarded#extra").called(1);
    }

    @Test
    @InjectFault(target = "*Guarded#broken", exception = IOException.class)
    @InjectFault(target = "*Guarded#everything", delay = "1ms")
    void breaksEverythingAndFails(Agent agent) {
      agent.set("*Guarded#limited", "rateLimited", "5/s");
      agent.switchOff("extras");
      app.call("broken");
      app.call("broken");
      agent.assertThat("*Guarded#broken").injected(2).attempted(2).breakerOpened();
      throw new IllegalStateException("its own failure");
    }

    @Test
    @InjectFault(target = "*Guarded#broken", error = true)
    void claimsThatAClosedBreakerSentNothing(Agent agent) {
      app.call("broken");
      TargetAssert broken = agent.assertThat("*Guarded#broken").breakerIs(BreakerState.CLOSED);
      assertThatThrownBy(broken::receivedNothing).hasMessageContaining("set out");
      assertThatThrownBy(() -> broken.received(0)).hasMessageContaining("set out");

      app.call("broken");
      agent.startCounting();
      app.call("broken");
      agent.assertThat("*Guarded#broken").called(1).receivedNothing();
    }

    @Test
    @InjectFault(target = "com.example.guest.Guarded#borken", error = true, lease = "1ms")
    void misspellsItsTargetAndOutlastsTheLease(Agent agent) {
      await()
          .until(
              () ->
                  agent.instance().faults().stream()
                      .noneMatch(fault -> fault.spec().target().endsWith("#borken")));
    }

    @Test
    @InjectFault(target = "*Guarded#extra", returns = "forged", nth = 2)
    void replacesTheSecondResult(Agent agent) {
      assertThat(app.call("extra")).isEqualTo("ran");
      assertThat(app.call("extra")).isEqualTo("forged");
      agent.assertThat("*Guarded#extra").called(2).injected(1);
    }

    @Test
    void makesWrongClaims(Agent agent) {
      agent.assertThat("*Guarded#extra").called(0);
      app.call("broken");
      assertThatThrownBy(() -> agent.assertThat("*Guarded#broken").breakerOpened())
          .hasMessageContaining("has 1 calls (it needs 2)");
      assertThatThrownBy(() -> agent.assertThat("*Guarded#broken").receivedNothing())
          .hasMessageContaining("expected: <0> but was: <1>");
      assertThatThrownBy(() -> agent.assertThat("*Guarded#borken").receivedNothing())
          .hasMessageContaining("No target matches");
    }

    @Test
    @InjectFault(target = "com.example.guest.Guarded#borken", error = true)
    void misspellsItsTarget(Agent agent) {
      agent.assertThat("*Guarded#broken").called(0);
    }

    @Test
    @InjectFault(target = "com.example.guest.Guarded#borken", error = true)
    void misspellsItsTargetAndEndsTheFault(Agent agent) {
      agent.endFaults();
    }
  }
}
