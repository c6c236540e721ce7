package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.RateLimited;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.Outcomes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
class HeadroomTest {
  static class Api {
    @RateLimited(value = "100/h", name = "api")
    static void browse() {}

    @RateLimited(value = "100/h", name = "api")
    static void pay() {}
  }

  private static Outcomes browseBeyondTheLimit() {
    for (int call = 0; call < 120; call++) {
      var unused = catchThrowable(Api::browse);
    }
    return rig().target("#browse").outcomes();
  }

  @Test
  void roomIsKeptOnlyWhileAMethodIsCritical() {
    var unused = new Api();
    rig().set("*$Api#pay", "priority", "CRITICAL");
    Outcomes whileCritical = browseBeyondTheLimit();
    assertThat(whileCritical.shed()).isBetween(29L, 30L);

    rig().set("*$Api#pay", "priority", "false");
    Outcomes afterwards = browseBeyondTheLimit();
    assertThat(afterwards.ok()).isEqualTo(100);
    assertThat(afterwards.shed()).isEqualTo(whileCritical.shed());
  }
}
