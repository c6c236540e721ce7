package dev.fusebox.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jvm;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Meters and span events in an application whose registries are older than the attach. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PlainAppIT {
  private static final String SHOP = Shop.class.getName() + "#";

  private App app;

  Jvm jvm() {
    return Jvm.of(PlainApp.class);
  }

  @BeforeAll
  void start() {
    app = jvm().withoutAgent().start();
    app.call("call", "plain");
    attach("");
  }

  @AfterAll
  void stop() {
    app.kill();
  }

  private void attach(String options) {
    String pid = Long.toString(app.pid());
    assertThat(app.cli("attach", pid, options + "port=0,home=" + app.home()).status()).isZero();
  }

  private String awaitMeters(String registry, String expected) {
    return await()
        .atMost(Child.PATIENCE)
        .until(() -> app.call("meters", registry), meters -> meters.contains(expected));
  }

  @Test
  @Order(1)
  void everyRegistryGetsEachMeterOnceAndThroughItsFilters() {
    app.call("call", "plain");
    app.call("call", "plain");
    String calls = "fusebox.calls{outcome=ok,shop=north,target=" + SHOP + "plain}=";

    awaitMeters("alone", calls.replace("shop=north,", "") + "2.0;");
    awaitMeters("second", calls + "2.0;");
    assertThat(awaitMeters("first", calls + "2.0;"))
        .containsOnlyOnce("fusebox.calls{")
        .containsPattern("fusebox.call.duration\\{result=ok,[^}]*plain}=2.0/(0.0*)?[1-9]")
        .contains("fusebox.faults.active{shop=north}=0.0;");

    app.call("call", "plain");
    awaitMeters("first", calls + "3.0;");
  }

  @Test
  @Order(2)
  void aCallInWhichNothingHappenedLeavesItsSpanAlone() {
    assertThat(app.call("traced", "plain", "1")).isEqualTo("{} | ");
  }

  @Test
  @Order(2)
  void aSpanNamesTheFaultThatHitIt() {
    FaultSpec fault = FaultSpec.on(SHOP + "plain").delay(Duration.ofMillis(1)).build();
    String id = app.instance().addFault(fault).id();
    String span = app.call("traced", "plain", "1");
    app.instance().stopAll();

    assertThat(span)
        .contains("fusebox.fault=" + id, "fusebox.fault.target=" + SHOP + "plain")
        .contains("| fusebox.fault{fusebox.fault=\"" + id);
  }

  @Test
  @Order(2)
  void retriesAndAFallbackOnOtherThreadsReachTheCallersSpan() {
    assertThat(app.call("traced", "flaky", "1"))
        .contains("fusebox.retry=2", "fusebox.fallback=fallback")
        .containsSubsequence("retry=\"1\"", "retry=\"2\"", "fallback=\"fallback\"");
  }

  @Test
  @Order(2)
  void aLoopOfRefusalsLeavesRoomForTheApplicationsOwnEvents() {
    String span = app.call("traced", "limited", "1000");

    assertThat(span).contains("fusebox.refusal=limited", "refusal.target=" + SHOP + "limited");
    assertThat(span.split(" fusebox\\.\\w+\\{", -1)).hasSize(1 + 32);
  }

  @Test
  @Order(3)
  void bothLeaveOnDetachAndCanBeTurnedOff() {
    assertThat(app.instance().status().problems()).isEmpty();
    assertThat(app.cli("detach", Long.toString(app.pid())).status()).isZero();

    assertThat(app.call("meters", "first")).matches("own\\{shop=north}=[^;]*;");
    assertThat(app.call("meters", "second")).doesNotContain("fusebox");
    assertThat(app.call("meters", "alone")).isEmpty();

    attach("meters=off,spans=off,");
    assertThat(app.call("call", "flaky")).isEqualTo("spare");
    assertThat(app.call("traced", "flaky", "1")).isEqualTo("{} | ");
    await().during(Duration.ofMillis(1_500)).until(() -> app.call("meters", "alone").isEmpty());
    assertThat(app.err()).doesNotContain("already registered", "failed");
  }
}
