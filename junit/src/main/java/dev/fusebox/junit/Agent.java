package dev.fusebox.junit;

import static java.util.Objects.requireNonNull;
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
import dev.fusebox.control.remote.RemoteInstance;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent, as one test sees it. What the test changes through this object ends with the test, or
 * after five minutes if the test's JVM is killed. Other people's faults are left alone.
 */
public final class Agent {
  private static final Duration LEASE = FaultSpec.DEFAULT_LEASE;

  private final RemoteInstance instance;
  private final String note;
  private final List<String> faults = new CopyOnWriteArrayList<>();
  private final List<Runnable> undoings = new CopyOnWriteArrayList<>();
  private final List<String> unmatchedTargets = new CopyOnWriteArrayList<>();
  private volatile @Nullable Baseline baseline;

  Agent(RemoteInstance instance, String test) {
    this.instance = instance;
    this.note = "test " + test;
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
    if (faults.isEmpty()) {
      return;
    }
    for (Fault fault : instance.faults()) {
      if (faults.remove(fault.id())) {
        undo(() -> instance.removeFault(fault.id()));
        noteIfUnmatched(fault);
      }
    }
    if (!faults.isEmpty()) {
      // The others have ended already, as when a short lease runs out.
      instance.endedFaults().stream()
          .filter(fault -> faults.contains(fault.id()))
          .forEach(this::noteIfUnmatched);
      faults.clear();
    }
  }

  private void noteIfUnmatched(Fault fault) {
    if (fault.hits() == 0 && fault.matched().isEmpty()) {
      unmatchedTargets.add(fault.spec().target());
    }
  }

  /** Changes a setting, as in {@code set("*.Points#balance", "circuitBreaker.openFor", "50ms")}. */
  public void set(String target, String key, String value) {
    hold(lease -> instance.set(new SettingsChange(target, Map.of(key, value), lease, note)));
  }

  /** Turns a {@code @Switchable} feature off. */
  public void switchOff(String feature) {
    hold(lease -> instance.switchFeature(new FeatureChange(feature, false, lease, note)));
  }

  /** Sheds a share of the calls at or below a priority. */
  public void shed(Switches.Level level, int percent) {
    hold(lease -> instance.shed(new ShedChange(level, percent, lease, note)));
  }

  /** Makes a change with a lease, which lies on top of what an operator has set for good. */
  private void hold(Consumer<Duration> change) {
    change.accept(LEASE);
    undoings.add(() -> change.accept(Instance.ENDING_LEASE));
  }

  /** Makes later assertions count from now, rather than from the start of the test's body. */
  public void startCounting() {
    baseline = Baseline.of(instance);
  }

  /** Begins assertions on the targets that match a pattern. They fail if none does. */
  public TargetAssert assertThat(String target) {
    return new TargetAssert(instance, target, requireNonNull(baseline));
  }

  /** Begins an audit of GET requests to these URLs. More requests can be added to it. */
  public AuditAssert audit(String... urls) {
    return new AuditAssert(instance, urls);
  }

  /** The agent's whole API. What is changed through it is not undone. */
  public Instance instance() {
    return instance;
  }

  /** Reading every target takes time, so it waits until somebody could assert. */
  void startCountingIfNotYet() {
    if (baseline == null) {
      startCounting();
    }
  }

  /** A misspelt target must not let a test pass. It judges the faults that have been ended. */
  void requireFaultsMatched() {
    if (!unmatchedTargets.isEmpty()) {
      fail(
          "The fault on %s matched nothing. The targets are %s"
              .formatted(String.join(" and ", unmatchedTargets), TargetAssert.names(instance)));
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
