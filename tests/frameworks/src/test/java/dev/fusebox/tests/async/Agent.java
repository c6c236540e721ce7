package dev.fusebox.tests.async;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.Instance;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.OwnAgent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The packaged agent that this JVM runs under. It undoes each test's settings and faults. */
public final class Agent implements AfterEachCallback {
  public static final Instance INSTANCE = OwnAgent.connect();

  /** More calls than are ever sampled in a row. Those outside the sample take a shorter way. */
  public static final int PAST_THE_SAMPLE = 150;

  private static final List<Runnable> UNDO = new ArrayList<>();

  /** Gives a method settings such as {@code timeout=1s}. */
  public static void guard(String method, String... settings) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      values.put(parts[0], parts[1]);
    }
    INSTANCE.set(new SettingsChange(method, values, null, null));
    UNDO.add(() -> INSTANCE.unset(method, List.copyOf(values.keySet())));
  }

  public static void inject(FaultBuilder fault) {
    String id = INSTANCE.addFault(fault.build()).id();
    UNDO.add(
        () -> {
          if (INSTANCE.faults().stream().anyMatch(active -> active.id().equals(id))) {
            INSTANCE.removeFault(id);
          }
        });
  }

  public static TargetStats target(String method) {
    return INSTANCE.targets(method).get(0);
  }

  public static void until(Callable<Boolean> condition) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(Child.PATIENCE)
        .until(condition);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    UNDO.forEach(Runnable::run);
    UNDO.clear();
  }
}
