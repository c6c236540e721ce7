package dev.fusebox.bench;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.remote.InstanceFile;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The state of a Fusebox benchmark. It waits for the agent before the first iteration, and after
 * the last it asks the agent whether calls were really guarded and recorded, and fails if not.
 */
@State(Scope.Benchmark)
public abstract class UnderAgent {
  private static final int CHECKED_CALLS = 2_000;

  private Instance agent;
  private long prepared;

  /** Makes one guarded call. */
  protected abstract long call(long input);

  /** The settings sections that each guarded method must have in force: its annotations'. */
  protected List<String> guards() {
    // JMH makes subclasses of a state, to pad it.
    return Stream.<Class<?>>iterate(
            getClass(), type -> type != UnderAgent.class, Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .flatMap(method -> Stream.of(method.getAnnotations()))
        .map(annotation -> annotation.annotationType().getSimpleName())
        .map(name -> Character.toLowerCase(name.charAt(0)) + name.substring(1))
        .toList();
  }

  /** How every measured call must end. */
  protected Outcome outcome() {
    return Outcome.OK;
  }

  /** How many methods the benchmark calls. */
  protected int methods() {
    return 1;
  }

  /** Prepares the guards, once the agent answers. */
  protected void prepare(Instance instance) throws Exception {}

  /** Waiting here also keeps the dashboard's start out of the warm-up. */
  @Setup
  public final void awaitAgent() throws Exception {
    Path home = Path.of(System.getProperty("fusebox.home"));
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    long pid = ProcessHandle.current().pid();
    while (InstanceFile.find(home, pid).isEmpty()) {
      check(System.nanoTime() - deadline < 0, "the agent did not start");
      Thread.sleep(20);
    }
    agent = InstanceFile.find(home, pid).orElseThrow().instance();
    prepare(agent);
    prepared = called().stream().mapToLong(TargetStats::calls).sum();
  }

  @TearDown
  public final void checkRecording() {
    List<TargetStats> before = called();
    for (int i = 0; i < CHECKED_CALLS; i++) {
      call(i);
    }
    List<TargetStats> after = called();
    long counted = after.stream().mapToLong(TargetStats::calls).sum();
    counted -= before.stream().mapToLong(TargetStats::calls).sum();
    check(after.size() == methods(), after.size() + " methods were recorded, not " + methods());
    check(counted == CHECKED_CALLS, counted + " of " + CHECKED_CALLS + " calls were counted");
    for (TargetStats target : after) {
      long timed = target.calls() - target.outcomes().refused();
      check(
          !guards().isEmpty() && target.guards().containsAll(guards()),
          "a guard is missing: " + target);
      check(
          target.outcomes().get(outcome()) >= target.calls() - prepared,
          "other outcomes: " + target);
      check(target.latency().count() == timed, "latencies were lost: " + target);
    }
  }

  private List<TargetStats> called() {
    return agent.targets().stream()
        .filter(target -> target.kind() == TargetKind.METHOD && target.calls() > 0)
        .toList();
  }

  private static void check(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException(otherwise);
    }
  }
}
