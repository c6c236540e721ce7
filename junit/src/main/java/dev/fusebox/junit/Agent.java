package dev.fusebox.junit;

import static org.junit.jupiter.api.Assertions.fail;

import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The agent, as one test sees it. What the test changes through this object ends with the test, or
 * after five minutes if the test's JVM is killed. Other people's faults are left alone.
 */
public final class Agent {
  private static final Duration LEASE = FaultSpec.DEFAULT_LEASE;

  private final Instance instance;
  private final String note;
  private final List<String> faults = new CopyOnWriteArrayList<>();
  private final List<Runnable> undoings = new CopyOnWriteArrayList<>();
  private volatile Baseline baseline;

  Agent(Instance instance, String test) {
    this.instance = instance;
    this.note = "test " + test;
    this.baseline = Baseline.of(instance);
  }

  /** Puts a fault in force, such as {@code FaultSpec.on("redis:*").naturalError()}. */
  public Fault inject(FaultBuilder fault) {
    FaultSpec spec = fault.build();
    Fault added =
        instance.addFault(spec.note() != null ? spec : spec.toBuilder().note(note).build());
    faults.add(added.id());
    return added;
  }

  /** Ends this test's faults now, so that it can watch the recovery. */
  public void endFaults() {
    for (String id : List.copyOf(faults)) {
      undo(() -> instance.removeFault(id));
      faults.remove(id);
    }
  }

  /** Changes a setting, as in {@code set("*.Points#balance", "circuitBreaker.openFor", "50ms")}. */
  public void set(String target, String key, String value) {
    instance.set(new SettingsChange(target, Map.of(key, value), LEASE, note));
    undoings.add(() -> instance.unset(target, List.of(key)));
  }

  /** Turns a {@code @Switchable} feature off. */
  public void switchOff(String feature) {
    instance.switchFeature(new FeatureChange(feature, false, LEASE, note));
    undoings.add(() -> instance.switchFeature(new FeatureChange(feature, true, null, note)));
  }

  /** Sheds a share of the calls at or below a priority. */
  public void shed(Switches.Level level, int percent) {
    instance.shed(new ShedChange(level, percent, LEASE, note));
    undoings.add(() -> instance.shed(new ShedChange(level, 0, null, note)));
  }

  /** Makes later assertions count from now, rather than from the start of the test's body. */
  public void startCounting() {
    baseline = Baseline.of(instance);
  }

  /** Begins assertions on the targets that match a pattern. They fail if none does. */
  public TargetAssert assertThat(String target) {
    return new TargetAssert(instance, target, baseline);
  }

  /** The agent's whole API. What is changed through it is not undone. */
  public Instance instance() {
    return instance;
  }

  /** A misspelt target must not let a test pass. */
  void requireFaultsMatched() {
    for (Fault fault : instance.faults()) {
      if (faults.contains(fault.id()) && fault.hits() == 0 && fault.matched().isEmpty()) {
        fail(
            "The fault on %s matched nothing. The targets are %s"
                .formatted(
                    fault.spec().target(),
                    instance.targets().stream().map(TargetStats::name).toList()));
      }
    }
  }

  void restore() {
    endFaults();
    undoings.forEach(Agent::undo);
    instance.resetGuards();
  }

  private static void undo(Runnable undoing) {
    try {
      undoing.run();
    } catch (NotFoundException ended) {
      // Its lease ran out, or somebody ended it first.
    }
  }
}
