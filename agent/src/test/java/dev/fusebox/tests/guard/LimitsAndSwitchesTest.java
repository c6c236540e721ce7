package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.Bulkhead;
import dev.fusebox.Cost;
import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.Observed;
import dev.fusebox.Priority;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.ShedException;
import dev.fusebox.Switchable;
import dev.fusebox.SwitchedOffException;
import dev.fusebox.agent.engine.Rig;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class LimitsAndSwitchesTest {
  record Order(String userId) {}

  static class Service {
    @RateLimited("3/m")
    @RateLimited(value = "2/m", per = "user")
    void place(@Key(value = "user", property = "userId") Order order) {}

    @RateLimited("10/m")
    void weighed(@Cost int cost) {}

    @RateLimited("1000/m")
    void plenty() {}

    @RateLimited(value = "10/s", algorithm = RateLimited.Algorithm.LEAKY_BUCKET)
    void paced() {}

    @RateLimited("2/m")
    @Bulkhead(1)
    void walled(Runnable body) {
      body.run();
    }

    @RateLimited(value = "20/m", name = "api")
    @Priority(Priority.Level.LOW)
    void report() {}

    @RateLimited(value = "20/m", name = "api")
    void browse() {}

    @RateLimited(value = "20/m", name = "api")
    @Priority(Priority.Level.CRITICAL)
    void pay() {}

    @RateLimited("1000/s")
    void at(Priority.Level level) {}

    @Bulkhead(value = 1, per = "tenant")
    void tenant(@Key("tenant") String tenant, Runnable body) {
      body.run();
    }

    @Bulkhead(value = 1, maxWait = "20ms")
    String queued(Callable<String> body) throws Exception {
      return body.call();
    }

    @Switchable("tips")
    @Fallback("none")
    String tips() {
      return "tips";
    }

    String none(SwitchedOffException off) {
      return "none";
    }

    @Observed
    void plain(String user) {}
  }

  private final Service service = new Service();

  private static long passing(int calls, Runnable call) {
    return IntStream.range(0, calls).filter(i -> catchThrowable(call::run) == null).count();
  }

  @Test
  void oneUserCannotUseUpTheOverallLimit() {
    assertThat(passing(50, () -> service.place(new Order("ann")))).isEqualTo(2);
    assertThat(passing(50, () -> service.place(new Order("bob")))).isEqualTo(1);

    rig().advance("20s");
    assertThat(passing(1, () -> service.place(new Order("bob"))))
        .as("refusals took none of his permits")
        .isEqualTo(1);
  }

  @Test
  void aCallTakesItsCostAndANegativeOneIsAnError() {
    assertThat(passing(5, () -> service.weighed(4))).isEqualTo(2);
    assertThatThrownBy(() -> service.weighed(-100)).isInstanceOf(IllegalArgumentException.class);
    assertThat(passing(5, () -> service.weighed(1))).isEqualTo(2);
  }

  @Test
  void aLeakyBucketSpacesItsCallers() {
    assertThat(passing(11, service::paced)).isEqualTo(11);
    assertThat(rig().elapsedMillis()).isEqualTo(1000);
  }

  @Test
  void aPermitComesBackIfTheBulkheadRefusesTheCall() {
    service.walled(() -> assertThat(passing(5, () -> service.walled(() -> {}))).isZero());

    assertThat(rig().target("#walled").outcomes().full()).isEqualTo(5);
    assertThat(passing(5, () -> service.walled(() -> {}))).isEqualTo(1);
  }

  @Test
  void aLiveChangeGrantsNoFreshBurst() {
    service.plenty();
    rig().set("*#plenty", "rateLimited", "10/m");
    assertThat(passing(50, service::plenty)).isEqualTo(10);

    rig().set("*#plenty", "Rate-Limited.VALUE", " 10 / M ");
    assertThat(passing(50, service::plenty)).isZero();
  }

  @Test
  void aLimitCanBeObservedOrTurnedOff() {
    rig().set("*#weighed", "rateLimited.observeOnly", "true");
    assertThat(passing(15, () -> service.weighed(1))).isEqualTo(15);
    assertThat(rig().target("#weighed").wouldRefuse()).isEqualTo(5);

    rig().set("*#weighed", "rateLimited", "off");
    assertThat(passing(15, () -> service.weighed(1))).isEqualTo(15);
    assertThat(rig().target("#weighed").wouldRefuse()).isEqualTo(5);
  }

  @Test
  void aKeyCanBeNamedByItsPosition() {
    rig().set("*#plain", "rateLimited", "1/m");
    rig().set("*#plain", "rateLimited.per", "arg0");

    assertThat(passing(3, () -> service.plain("ann")) + passing(3, () -> service.plain("bob")))
        .isEqualTo(2);
  }

  @Test
  void aLiveChangeThatCannotWorkChangesNothing() {
    assertThatThrownBy(() -> rig().set("*#tips", "fallback", "nome"))
        .hasMessageContaining("did you mean 'none'?");

    assertThat(service.tips()).isEqualTo("tips");
    assertThat(rig().problems()).isEmpty();
  }

  @Test
  void lowerPrioritiesAreShedFirst() {
    assertThat(passing(20, service::report)).isEqualTo(11);
    assertThatThrownBy(service::report).isInstanceOf(ShedException.class);
    assertThat(passing(20, service::browse)).isEqualTo(8);
    assertThat(passing(20, service::pay)).isEqualTo(1);
    assertThatThrownBy(service::pay).isInstanceOf(RateLimitedException.class);
  }

  @Test
  void theSwitchShedsAShareAtOrBelowALevelUntilItsLeaseEnds() {
    rig()
        .switchboard
        .change(new ShedChange(Switches.Level.NORMAL, 100, Duration.ofSeconds(5), null));

    assertThatThrownBy(service::report).isInstanceOf(ShedException.class);
    assertThatThrownBy(() -> service.at(Priority.Level.NORMAL)).isInstanceOf(ShedException.class);
    assertThat(passing(3, () -> service.at(Priority.Level.CRITICAL))).isEqualTo(3);
    assertThat(passing(3, service::plenty)).as("it has no priority").isEqualTo(3);

    rig().advance("5s");
    assertThat(passing(3, service::report)).isEqualTo(3);
  }

  @Test
  void aFeatureThatIsOffFallsBackAndALeaseRestoresWhatWasBefore() {
    rig().switchboard.change(new FeatureChange("tips", false, null, null));
    assertThat(service.tips()).isEqualTo("none");

    rig().switchboard.change(new FeatureChange("TIPS", true, Duration.ofSeconds(1), null));
    assertThat(service.tips()).isEqualTo("tips");
    rig().advance("1s");
    assertThat(service.tips()).isEqualTo("none");
    assertThat(rig().target("#tips").outcomes().off()).isEqualTo(2);
  }

  @Test
  void theEndingLeaseEndsAChangeThoughNoTimePasses() {
    rig().switchboard.change(new FeatureChange("tips", false, Duration.ofMinutes(1), null));

    rig().switchboard.change(new FeatureChange("tips", false, Instance.ENDING_LEASE, null));

    assertThat(service.tips()).isEqualTo("tips");
  }

  @Test
  void oneTenantCannotTakeAnothersSlot() {
    service.tenant(
        "a",
        () -> {
          assertThat(passing(1, () -> service.tenant("a", () -> {}))).isZero();
          assertThat(passing(1, () -> service.tenant("b", () -> {}))).isEqualTo(1);
        });
  }

  @Test
  void waitersThatTimeOutOrAreInterruptedLeaveNothingBehind() throws Exception {
    service.queued(
        () -> {
          List<Rig.Running<String>> waiters =
              IntStream.range(0, 10)
                  .mapToObj(i -> rig().start(() -> service.queued(() -> "ran")))
                  .toList();
          rig().until(() -> rig().target("#queued").bulkhead().waiting() == 10);
          for (Rig.Running<String> waiter : waiters.subList(0, 2)) {
            waiter.thread().interrupt();
            waiter.thread().join();
          }
          rig()
              .until(
                  () -> {
                    rig().advance("20ms");
                    return waiters.stream().allMatch(waiter -> waiter.result().isDone());
                  });
          return "";
        });

    TargetStats target = rig().target("#queued");
    assertThat(List.of(target.outcomes().full(), target.outcomes().cancelled()))
        .containsExactly(8L, 2L);
    assertThat(target.bulkhead().inUse() + target.bulkhead().waiting()).isZero();
    assertThat(service.queued(() -> "at once")).isEqualTo("at once");
  }
}
