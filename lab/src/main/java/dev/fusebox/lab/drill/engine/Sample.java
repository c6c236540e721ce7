package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.control.text.TargetPattern;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of every agent's figures during a drill.
 *
 * @param at seconds since the drill began
 * @param members each instance's targets, by the instance's id and the target's name
 * @param transitions the breakers' changes of state since the sample before. They are read after
 *     the targets, so a change that is listed in neither of two samples did not fall between them
 * @param latencies of the watched targets, over all instances; only where a phase begins or ends
 * @param redisChanges how often an instance has lost or found its Redis since the drill began
 * @param redisAbsences how often one was found without it, in about ten looks a second
 * @param shared the same moment with everybody's calls and guards, if this sample has only the
 *     drill's own
 */
public record Sample(
    double at,
    Map<String, Map<String, TargetStats>> members,
    List<Transition> transitions,
    Map<String, Histograms> latencies,
    long redisChanges,
    long redisAbsences,
    @Nullable Sample shared) {

  /** Whether this holds only the calls of the drill's requests, and the guards that those meet. */
  public boolean isOwn() {
    return shared != null;
  }

  /** This moment with everybody's calls, and the guards that all share. */
  public Sample everybody() {
    return shared == null ? this : shared;
  }

  /** A breaker's change of state on one instance. */
  public record Transition(String member, String target, BreakerState to, double at) {}

  /** Every target of every instance. */
  public Stream<TargetStats> targets() {
    return members.values().stream().flatMap(targets -> targets.values().stream());
  }

  /** The names of the targets that match a pattern. */
  public List<String> names(String pattern) {
    TargetPattern typed = TargetPattern.parse(pattern);
    TargetPattern wanted =
        typed.hasShortName()
            ? ShortNames.among(typed, targets().map(TargetStats::signature).toList())
            : typed;
    return targets()
        .filter(t -> wanted.matches(t.signature()))
        .map(TargetStats::name)
        .distinct()
        .toList();
  }

  public Optional<TargetStats> target(String member, String name) {
    return Optional.ofNullable(members.getOrDefault(member, Map.of()).get(name));
  }

  public Optional<BreakerStats> breaker(String member, String name) {
    return target(member, name).map(TargetStats::breaker);
  }

  /** Whether this instance has the breaker, in this state. */
  public boolean is(String member, String name, BreakerState state) {
    return breaker(member, name).filter(breaker -> breaker.state() == state).isPresent();
  }

  /** Whether this instance's breaker is open, with no change of state since the sample before. */
  public boolean isSteadilyOpen(String member, String name) {
    return is(member, name, BreakerState.OPEN)
        && transitions.stream()
            .noneMatch(t -> t.member().equals(member) && t.target().equals(name));
  }

  /** Whether no instance's breaker of this target is open or half-open. */
  public boolean isClosed(String name) {
    return members.keySet().stream()
        .flatMap(member -> breaker(member, name).stream())
        .allMatch(breaker -> breaker.state() == BreakerState.CLOSED);
  }

  TargetCounts counts(String member, String name) {
    return target(member, name).map(TargetCounts::of).orElse(TargetCounts.NONE);
  }
}
