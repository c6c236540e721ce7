package dev.fusebox.clients;

import static org.awaitility.Awaitility.await;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.Instance;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.harness.OwnAgent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The packaged agent that this JVM runs under. */
public final class Agent {
  /** A fault, until it is closed. */
  public record Lease(String id) implements AutoCloseable {
    @Override
    public void close() {
      INSTANCE.removeFault(id);
    }
  }

  public static final Instance INSTANCE = OwnAgent.connect();

  private Agent() {}

  public static Lease inject(FaultBuilder fault) {
    return new Lease(INSTANCE.addFault(fault.build()).id());
  }

  /** Gives a target settings such as {@code timeout.value=1s}. Closing undoes them. */
  public static AutoCloseable guard(String target, String... settings) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      values.put(parts[0], parts[1]);
    }
    INSTANCE.set(new SettingsChange(target, values, null, null));
    return () -> INSTANCE.unset(target, List.copyOf(values.keySet()));
  }

  /** Runs a call under a fault. */
  public static <T> T under(FaultBuilder fault, Callable<T> call) throws Exception {
    Lease lease = inject(fault);
    try (lease) {
      return call.call();
    }
  }

  public static List<TargetStats> targets(String pattern) {
    TargetPattern wanted = TargetPattern.parse(pattern);
    return INSTANCE.targets().stream().filter(target -> wanted.matches(target.name())).toList();
  }

  /** Waits until the assertion holds. Asynchronous clients record a call just after its end. */
  public static void eventually(Runnable assertion) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(assertion::run);
  }
}
