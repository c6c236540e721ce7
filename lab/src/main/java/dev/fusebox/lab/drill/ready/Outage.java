package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetKind.Trait;
import dev.fusebox.control.TargetStats;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.TargetCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Where a drill injects its fault, and where it looks for calls that should not be made.
 *
 * <p>The dependency itself is the truest place: the failure then passes through the target's body,
 * which may swallow it. That is chosen when the target calls one dependency, once a call, and
 * nothing else calls it. Otherwise the fault goes on the target, inside its guards. Another
 * library's guard takes no fault, so for it something that it calls must be found.
 */
public final class Outage {
  private static final Set<String> CATCH_ALLS =
      Set.of("java.lang.Throwable", "java.lang.Exception");

  private final DrilledTarget target;
  private final String pattern;
  private final List<String> faulted;
  private final List<String> failed;
  private final List<String> downstream;
  private final FaultSpec failure;

  /**
   * Chooses from a span of healthy traffic. The failure is one that the guard {@code section}
   * heeds.
   */
  Outage(
      DrilledTarget target,
      String section,
      Span healthy,
      DrillOptions options,
      DependencySearch search) {
    this.target = target;
    long sent = healthy.counts(target.names()).sent();
    List<String> regular = regular(wired(healthy.last(), target), healthy, sent);
    // Borrowing a connection is an attempt on a database too, but sends nothing.
    Predicate<String> exclusive = name -> healthy.counts(name).sent() <= 1.2 * sent + 1;
    List<String> clients = clients(regular);
    Optional<String> named = options.text(DrillOption.DEPENDENCY);
    if (named.isPresent()) {
      this.pattern = named.get();
    } else if (target.isForeign()) {
      this.pattern =
          regular.isEmpty()
              ? search.among(clients(regular(healthy.called(), healthy, sent)), healthy)
              : regular.get(0);
    } else {
      this.pattern =
          clients.size() == 1 && exclusive.test(clients.get(0))
              ? clients.get(0)
              : target.signature();
    }
    List<String> matching = healthy.last().names(pattern);
    // A method that is not woven yet becomes a target with the fault.
    boolean alone = matching.isEmpty() || (named.isEmpty() && !pattern.equals(target.signature()));
    this.faulted = alone ? List.of(pattern) : matching;
    this.failed =
        isOnTarget()
            ? regular.stream().filter(name -> isKind(name, TargetKind.of(regular.get(0)))).toList()
            : faulted;
    // A database has one name for all its users, so others' calls would pass for a leak.
    this.downstream =
        failed.stream()
            .filter(exclusive.or(name -> isKind(name, TargetKind.HTTP, TargetKind.GRPC)))
            .toList();
    FaultBuilder fault = FaultSpec.on(pattern);
    if (options.text(DrillOption.STATUS).isPresent()) {
      fault
          .set("status", options.text(DrillOption.STATUS).get())
          .body(options.text(DrillOption.STATUS_BODY).orElse(null));
    } else {
      fault.error(options.text(DrillOption.ERROR).orElse(heeded(section)));
    }
    this.failure = fault.build();
  }

  /**
   * What the target has been seen to call. Another library's guard stands between a caller and its
   * dependency, so the search goes on behind it; and for such a guard itself, behind methods too.
   */
  private static List<String> wired(Sample sample, DrilledTarget target) {
    List<String> found =
        new ArrayList<>(target.kind().isDependency() ? List.of() : List.of(target.name()));
    for (int i = 0; i < found.size(); i++) {
      TargetKind kind = TargetKind.of(found.get(i));
      if (i == 0 || kind.has(Trait.FOREIGN) || (target.isForeign() && kind == TargetKind.METHOD)) {
        seenCalling(sample, found.get(i), TargetStats::dependencies).stream()
            .filter(name -> !found.contains(name))
            .forEach(found::add);
      }
    }
    return found.stream().skip(1).filter(name -> !TargetKind.of(name).has(Trait.FOREIGN)).toList();
  }

  /** Those that nearly every call of the target uses, the most remote first. */
  private static List<String> regular(List<String> names, Span healthy, long sent) {
    return names.stream()
        .filter(name -> healthy.counts(name).sent() >= 0.8 * sent)
        .sorted(Comparator.comparing(TargetKind::of))
        .toList();
  }

  private static List<String> clients(List<String> names) {
    return names.stream()
        .filter(name -> TargetKind.of(name).isDependency() && !isKind(name, TargetKind.TCP))
        .toList();
  }

  private String heeded(String section) {
    List<String> on = target.classes(section + ".on");
    return !isOnTarget() || on.isEmpty() || on.stream().anyMatch(CATCH_ALLS::contains)
        ? FaultSpec.NATURAL_ERROR
        : on.get(0);
  }

  /** Where the fault goes. */
  String pattern() {
    return pattern;
  }

  boolean isOnTarget() {
    return faulted.contains(target.name());
  }

  /** The dependencies whose calls show what gets through. There may be none. */
  public List<String> downstream() {
    return downstream;
  }

  public Condition failure() {
    return new Condition.Injected(failure);
  }

  /** The same fault with another exception. */
  public Condition failure(String exception) {
    return new Condition.Injected(failure.toBuilder().error(exception).build());
  }

  /** Whether the fault is a stand-in, since neither a client nor the user gave a real exception. */
  public boolean isGeneric() {
    return isOnTarget()
        && target.kind() == TargetKind.METHOD
        && FaultSpec.NATURAL_ERROR.equals(failure.error());
  }

  public Condition failureAfter(double seconds) {
    return new Condition.Injected(
        failure.toBuilder().delay(ReadyMadeDrill.duration(seconds)).build());
  }

  public Condition slowness(double seconds) {
    return new Condition.Injected(
        FaultSpec.on(pattern).delay(ReadyMadeDrill.duration(seconds)).build());
  }

  /** The attempts that the target's guards let through while a fault was in force. */
  public long admitted(TargetCounts counts) {
    return isOnTarget() ? counts.injected() : counts.sent();
  }

  /** The calls that set out for the failed dependency while a fault was in force. */
  public long reached(Span span, String member) {
    long direct = isOnTarget() ? span.counts(member, target.names()).injected() : 0;
    if (!isOnTarget() && downstream.isEmpty()) {
      return span.counts(member, target.names()).sent();
    }
    return direct
        + downstream.stream()
            .map(name -> span.counts(member, name))
            .mapToLong(counts -> isOnTarget() ? counts.attempts() : counts.injected())
            .sum();
  }

  /** Whether anything is known to have failed apart from the target itself. */
  public boolean hasDependency() {
    return !failed.isEmpty();
  }

  /** What the fallback has been seen to call of that which failed. */
  public List<String> touchedByFallback(Sample sample) {
    return seenCalling(sample, target.name(), TargetStats::fallbackDependencies).stream()
        .filter(name -> failed.contains(name) || name.equals(target.name()))
        .toList();
  }

  String describe() {
    return isOnTarget()
        ? "Faults go on the target, inside its guards"
            + (target.kind().isDependency()
                ? "."
                : "; --dependency puts them on something that it calls.")
        : "Faults go on the target's dependency, " + pattern + ".";
  }

  private static List<String> seenCalling(
      Sample sample, String caller, Function<TargetStats, List<String>> callees) {
    return sample
        .targets()
        .filter(t -> t.name().equals(caller))
        .flatMap(t -> callees.apply(t).stream())
        .distinct()
        .toList();
  }

  private static boolean isKind(String name, TargetKind... kinds) {
    return List.of(kinds).contains(TargetKind.of(name));
  }
}
