package dev.fusebox.core.fault;

import dev.fusebox.control.FaultKind;
import dev.fusebox.core.Log;
import dev.fusebox.core.context.SpanEvent;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.tester.MarkedRequest;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place where faults can hit. {@link Faults} hands each point the rules that cover it, so a call
 * pays nothing for the faults on other targets.
 */
public class FaultPoint {
  private final String name;
  private final String signature;
  private final List<String> aliases;
  private final Meter meter;

  /** Oldest first, and null when there is none. Replaced under the lock of {@link Faults}. */
  private volatile ActiveFault @Nullable [] rules;

  private volatile @Nullable ResultType resultType;

  protected FaultPoint(String name, String signature, Meter meter) {
    this(name, signature, List.of(), meter);
  }

  protected FaultPoint(String name, String signature, List<String> aliases, Meter meter) {
    this.name = name;
    this.signature = signature;
    this.aliases = aliases;
    this.meter = meter;
  }

  public final String name() {
    return name;
  }

  /** A method's name with its parameter types; for a client, the name again. */
  public final String signature() {
    return signature;
  }

  /**
   * The other signatures by which a pattern may name a method, or the other names of a dependency.
   */
  public List<String> aliases() {
    return aliases;
  }

  public final Meter meter() {
    return meter;
  }

  /** Says what a method returns. */
  public final void resultType(ResultType type) {
    resultType = type;
  }

  /** Null unless the point is a method. */
  public final @Nullable ResultType resultType() {
    return resultType;
  }

  /** Whether {@link #inject} is worth calling. */
  public boolean hasFaults() {
    return rules != null;
  }

  /**
   * Decides the fate of one attempt, and counts it as injected if a fault hits. Call it on the
   * thread that serves the incoming request, whose headers a fault may be held to.
   */
  public final @Nullable Injection inject(@Nullable CallFacts facts) {
    return inject(List.of(), facts);
  }

  /** As {@link #inject(CallFacts)}, for a call that has other names, such as its address. */
  public @Nullable Injection inject(List<String> callAliases, @Nullable CallFacts facts) {
    return injectAs(takesEveryRule() ? signature : null, callAliases, facts);
  }

  /** As {@link #inject}; with a name, for one of the targets that this point stands in for. */
  public final @Nullable Injection injectAs(
      @Nullable String member, List<String> callAliases, @Nullable CallFacts facts) {
    ActiveFault[] current = rules;
    if (current == null) {
      return null;
    }
    ActiveFault delaying = null;
    ActiveFault replacing = null;
    long delay = 0;
    for (ActiveFault rule : current) {
      boolean moot = replacing != null && rule.replaces();
      if (moot
          || (member != null && !rule.matcher.covers(member, callAliases))
          || !canTake(rule)
          || !rule.hit(facts)) {
        continue;
      }
      long drawn = rule.drawDelayNanos();
      if (delaying == null || drawn > delay) {
        delaying = rule;
        delay = drawn;
      }
      replacing = rule.replaces() ? rule : replacing;
    }
    if (delaying == null) {
      return null;
    }
    MarkedRequest request = MarkedRequest.current();
    MarkedRequest.meter(request, meter).injected();
    SpanEvent.FAULT.add(
        null, member != null ? member : name, (replacing != null ? replacing : delaying).id);
    return new Injection(delaying, delay, replacing, request);
  }

  /** A pattern may come to match a method that loads later, and cannot return the fault's value. */
  private boolean canTake(ActiveFault rule) {
    ResultType type = resultType;
    if (type == null || !(rule.spec.kind() instanceof FaultKind.Return value)) {
      return true;
    }
    try {
      var unused = type.parse(value.literal());
      return true;
    } catch (IllegalArgumentException unfit) {
      if (rule.isFirstMisfit()) {
        Log.warn("Fault " + rule.id + " leaves " + name + " alone: " + unfit.getMessage());
      }
      return false;
    }
  }

  /** Whether this point stands in for many targets, and so is no match for a rule itself. */
  protected boolean standsIn() {
    return false;
  }

  /** Whether the names of its calls vary, so that each call must be matched against every rule. */
  protected boolean takesEveryRule() {
    return standsIn();
  }

  final void offer(ActiveFault rule) {
    if (takesEveryRule() || rule.matcher.covers(signature, aliases)) {
      ActiveFault[] current = rules;
      ActiveFault[] next =
          current == null ? new ActiveFault[1] : Arrays.copyOf(current, current.length + 1);
      next[next.length - 1] = rule;
      rules = next;
    }
  }

  final void dropEnded() {
    ActiveFault[] current = rules;
    if (current != null) {
      ActiveFault[] left =
          Arrays.stream(current).filter(rule -> !rule.hasEnded()).toArray(ActiveFault[]::new);
      rules = left.length == 0 ? null : left;
    }
  }

  final ActiveFault[] rules() {
    ActiveFault[] current = rules;
    if (current == null || standsIn()) {
      return new ActiveFault[0];
    }
    return takesEveryRule()
        ? Arrays.stream(current)
            .filter(rule -> rule.matcher.covers(signature, aliases()))
            .toArray(ActiveFault[]::new)
        : current;
  }
}
