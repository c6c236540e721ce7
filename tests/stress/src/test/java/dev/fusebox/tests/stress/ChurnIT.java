package dev.fusebox.tests.stress;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults, live settings and the config file all change at once, under full load. */
class ChurnIT {
  private static final int RELOADS = Integer.getInteger("reloads", 4);
  private static final int LEAST_CHANGES = 30;
  private static final List<String> TARGETS = List.of(Busy.BLOCKING, Busy.LATER, Busy.PLAIN);

  private volatile boolean reloaded;

  @ParameterizedTest
  @MethodSource("dev.fusebox.harness.Jdk#supported")
  void everyCallIsCountedAndEverySlotComesBack(Jdk jdk, @TempDir Path folder) throws Exception {
    Path config = Files.writeString(folder.resolve("fusebox.yaml"), "");
    ExecutorService operators = Executors.newCachedThreadPool();
    try (App app = Jvm.of(Busy.class).jdk(jdk).option("config", config).start()) {
      Instance agent = app.instance();
      app.call("begin");

      Future<?> faults = operators.submit(() -> repeat(agent, ChurnIT::changeFaults));
      Future<?> settings = operators.submit(() -> repeat(agent, ChurnIT::changeSettings));
      for (int round = 0; round < RELOADS; round++) {
        reload(agent, config, round);
        Busy.awaitProgress(app);
      }
      reloaded = true;
      faults.get(App.PATIENCE.toMillis(), MILLISECONDS);
      settings.get(App.PATIENCE.toMillis(), MILLISECONDS);
      agent.stopAll();
      TARGETS.forEach(target -> agent.unset(target, List.of()));

      Busy.assertNothingLost(app);
      assertThat(app.target(Busy.BLOCKING).injected()).isPositive();
      assertThat(agent.status().problems()).isEmpty();
    } finally {
      operators.shutdownNow();
    }
  }

  private void repeat(Instance agent, BiConsumer<Instance, Random> change) {
    Random random = new Random(1);
    for (int made = 0; made < LEAST_CHANGES || !reloaded; made++) {
      change.accept(agent, random);
    }
  }

  private static void changeFaults(Instance agent, Random random) {
    agent.addFault(
        FaultSpec.on(pick(random, TARGETS))
            .delay(Duration.ofMillis(random.nextInt(5)))
            .naturalError()
            .percent(30)
            .build());
    List<Fault> faults = agent.faults();
    if (random.nextInt(10) == 0) {
      agent.stopAll();
    } else if (faults.size() > 2) {
      agent.removeFault(faults.get(0).id());
    }
  }

  private static void changeSettings(Instance agent, Random random) {
    Map<String, String> values =
        Map.of(
            "bulkhead", "" + (1 + random.nextInt(6)),
            "bulkhead.maxWait", random.nextInt(3) + "ms",
            "bulkhead.isolation", pick(random, List.of("SEMAPHORE", "THREAD_POOL")),
            "rateLimited", (1 + random.nextInt(100)) + "000/s",
            "retry", "" + random.nextBoolean(),
            "timeout", (1 + random.nextInt(4)) + "ms");
    agent.set(
        new SettingsChange(pick(random, List.of(Busy.BLOCKING, Busy.LATER)), values, null, null));
    if (random.nextBoolean()) {
      agent.unset(pick(random, TARGETS), List.of());
    }
    if (random.nextInt(4) == 0) {
      agent.resetGuards();
    }
  }

  private static void reload(Instance agent, Path config, int round) throws IOException {
    String window = Integer.toString(20 + round);
    String target = TARGETS.get(round % TARGETS.size());
    Files.writeString(
        config, "targets: {'%s': {circuitBreaker: {window: %s}}}".formatted(target, window));
    await()
        .atMost(App.PATIENCE)
        .until(
            () ->
                agent.settings(target).stream()
                    .filter(setting -> setting.source() == Setting.Source.FILE)
                    .anyMatch(setting -> setting.value().equals(window)));
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
