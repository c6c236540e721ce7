package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.TargetCounts;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Where a drill injects its fault, and where it looks for calls that should not be made.
 *
 * <p>The dependency itself is the truest place: the failure then passes through the method's body,
 * which may swallow it. That is chosen when the method calls one dependency, once a call, and
 * nothing else calls it. Otherwise the fault goes on the method, inside its guards.
 */
public final class Outage {
  private static final Set<String> CATCH_ALLS =
      Set.of("java.lang.Throwable", "java.lang.Exception");

  private final DrilledMethod method;
  private final String pattern;
  private final List<String> faulted;
  private final List<String> failed;
  private final List<String> downstream;
  private final FaultSpec failure;

  /**
   * Chooses from a span of healthy traffic. The failure is one that the guard {@code section}
   * heeds.
   */
  Outage(DrilledMethod method, String section, Span healthy, DrillOptions options) {
    this.method = method;
    long sent = healthy.counts(method.name()).sent();
    List<String> regular =
        seenCalling(healthy.last(), method, TargetStats::dependencies).stream()
            .filter(
                name ->
                    !name.equals(method.name()) && healthy.counts(name).attempts() >= 0.8 * sent)
            .sorted(Comparator.comparing(TargetKind::of))
            .toList();
    Predicate<String> exclusive = name -> healthy.counts(name).attempts() <= 1.2 * sent + 1;
    List<String> clients =
        regular.stream().filter(name -> !isKind(name, TargetKind.METHOD, TargetKind.TCP)).toList();
    this.pattern =
        options
            .text(DrillOption.DEPENDENCY)
            .orElse(
                clients.size() == 1 && exclusive.test(clients.get(0))
                    ? clients.get(0)
                    : method.signature());
    List<String> matching = healthy.last().names(pattern);
    // A method that is not woven yet becomes a target with the fault.
    this.faulted = matching.isEmpty() ? List.of(pattern) : matching;
    this.failed =
        isOnMethod()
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

  private String heeded(String section) {
    List<String> on = method.classes(section + ".on");
    return !isOnMethod() || on.isEmpty() || on.stream().anyMatch(CATCH_ALLS::contains)
        ? FaultSpec.NATURAL_ERROR
        : on.get(0);
  }

  /** Where the fault goes. */
  String pattern() {
    return pattern;
  }

  boolean isOnMethod() {
    return faulted.contains(method.name());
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
    return isOnMethod() && FaultSpec.NATURAL_ERROR.equals(failure.error());
  }

  public Condition failureAfter(double seconds) {
    return new Condition.Injected(
        failure.toBuilder().delay(ReadyMadeDrill.duration(seconds)).build());
  }

  public Condition slowness(double seconds) {
    return new Condition.Injected(
        FaultSpec.on(pattern).delay(ReadyMadeDrill.duration(seconds)).build());
  }

  /** The attempts that the method's guards let through while a fault was in force. */
  public long admitted(TargetCounts counts) {
    return isOnMethod() ? counts.injected() : counts.sent();
  }

  /** The calls that set out for the failed dependency while a fault was in force. */
  public long reached(Span span, String member) {
    long direct = isOnMethod() ? span.counts(member, method.name()).injected() : 0;
    if (!isOnMethod() && downstream.isEmpty()) {
      return span.counts(member, method.name()).sent();
    }
    return direct
        + downstream.stream()
            .map(name -> span.counts(member, name))
            .mapToLong(counts -> isOnMethod() ? counts.attempts() : counts.injected())
            .sum();
  }

  /** Whether anything is known to have failed apart from the method itself. */
  public boolean hasDependency() {
    return !failed.isEmpty();
  }

  /** What the fallback has been seen to call of that which failed. */
  public List<String> touchedByFallback(Sample sample) {
    return seenCalling(sample, method, TargetStats::fallbackDependencies).stream()
        .filter(name -> failed.contains(name) || name.equals(method.name()))
        .toList();
  }

  String describe() {
    return isOnMethod()
        ? "Faults go on the method, inside its guards; --dependency puts them on something that it calls."
        : "Faults go on the method's dependency, " + pattern + ".";
  }

  private static List<String> seenCalling(
      Sample sample, DrilledMethod method, Function<TargetStats, List<String>> callees) {
    return sample
        .targets()
        .filter(t -> t.name().equals(method.name()))
        .flatMap(t -> callees.apply(t).stream())
        .distinct()
        .toList();
  }

  private static boolean isKind(String name, TargetKind... kinds) {
    return List.of(kinds).contains(TargetKind.of(name));
  }
}
