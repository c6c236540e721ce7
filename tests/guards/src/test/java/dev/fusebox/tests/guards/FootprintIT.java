package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

/** What guarded calls cost in memory. */
class FootprintIT {
  static class Busy {
    public static void main(String[] args) throws Exception {
      Puppet.serve(Busy.class);
    }

    static int spare() {
      return -1;
    }

    @RateLimited("1000000000/s")
    @CircuitBreaker
    @Fallback("spare")
    static int hot(int given) {
      return given + 1000;
    }

    static long bytesForEachCall() {
      ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      hot(0);
      long before = bean.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 1_000_000; i++) {
        hot(i);
      }
      return (bean.getCurrentThreadAllocatedBytes() - before) / 1_000_000;
    }

    @RateLimited(value = "10/s", per = "user")
    @Fallback("spare")
    static int perUser(@Key("user") String user) {
      return 0;
    }

    static void millionUsers() {
      for (int i = 0; i < 1_000_000; i++) {
        perUser("user-" + i);
      }
    }
  }

  @Test
  void aGuardedCallAllocatesNothingAndAMillionKeysFitASmallHeap() {
    try (App app = Jvm.of(Busy.class).flags("-Xmx64m").start()) {
      assertThat(app.call("bytesForEachCall")).isEqualTo("0");

      assertThat(app.call("millionUsers")).isEqualTo("null");
      assertThat(app.target("#perUser").calls()).isEqualTo(1_000_000);
      assertThat(app.target("#perUser").limiters().get(0).keys()).isLessThanOrEqualTo(100_000);
      await()
          .atMost(App.PATIENCE)
          .until(() -> app.target("#perUser").limiters().get(0).keys() == 0);
    }
  }
}
