package dev.fusebox.integrations.foreign;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.integrations.hook.Attachments;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of another library's guards that share a name, as one target.
 *
 * <p>A call may pass several of them, and must be counted once. So each guard counts its own
 * refusals, and all other outcomes are counted by the lead: the guard with the first {@link Role}
 * among those that calls have passed.
 */
public final class ForeignTarget implements GuardView {
  /** What a guard does. Those that know more about how a call ended come first. */
  public enum Role {
    BREAKER,
    TIME_LIMITER,
    THREAD_POOL,
    BULKHEAD,
    LIMITER,
    RETRY
  }

  private final Target row;
  private final @Nullable EventLog events;
  private final Map<Role, ForeignGuard> guards = new EnumMap<>(Role.class);
  private final Attachments<Throwable, Boolean> refusals = new Attachments<>();
  private volatile Role lead = Role.RETRY;

  ForeignTarget(Target row, @Nullable EventLog events) {
    this.row = row;
    this.events = events;
    for (Role role : Role.values()) {
      guards.put(role, new ForeignGuard(this, role));
    }
  }

  public ForeignGuard guard(Role role) {
    return Objects.requireNonNull(guards.get(role));
  }

  /** The row that the target's calls are listed under. */
  public Target row() {
    return row;
  }

  /** Where to count a call that this thread is working on. */
  public Meter meter() {
    return MarkedRequest.meter(MarkedRequest.current(), row.meter());
  }

  void passedBy(Role role) {
    if (role.compareTo(lead) < 0) {
      synchronized (this) {
        lead = role.compareTo(lead) < 0 ? role : lead;
      }
    }
  }

  boolean isLedBy(Role role) {
    return lead == role;
  }

  /** Notes the exception by which one of these guards tells of a refusal that it has counted. */
  public void refusesWith(Throwable refusal) {
    refusals.put(refusal, true);
  }

  /** Whether a call ended with the refusal of one of these guards. */
  boolean isOwnRefusal(Throwable thrown) {
    return refusals.size() > 0 && refusals.get(thrown) != null;
  }

  /**
   * Starts a call, as far as the wiring is concerned. Null if it is outside the sample, or if
   * another of these guards has started it already.
   */
  public @Nullable SampledCall sample() {
    return mayBeSampled() && SampledCall.currentOf(row) == null ? SampledCall.ofMethod(row) : null;
  }

  /** False if {@link #sample} would certainly return null. */
  public boolean mayBeSampled() {
    return SampledCall.isPossible(row.bodyWires());
  }

  /** Logs a breaker's transition. */
  public void breakerChanged(BreakerState to, String reason) {
    if (events != null) {
      events.add(row.name(), to.event(), reason);
    }
  }

  private Stream<GuardView> views() {
    return guards.values().stream().map(ForeignGuard::view);
  }

  @Override
  public List<String> sections() {
    return views().flatMap(view -> view.sections().stream()).distinct().toList();
  }

  @Override
  public Map<String, String> foreignSettings() {
    Map<String, String> settings = new LinkedHashMap<>();
    views().forEach(view -> view.foreignSettings().forEach(settings::putIfAbsent));
    return settings;
  }

  @Override
  public @Nullable BreakerState breakerState(long now) {
    return guard(Role.BREAKER).view().breakerState(now);
  }

  @Override
  public @Nullable BreakerStats breaker(long now) {
    return guard(Role.BREAKER).view().breaker(now);
  }

  @Override
  public List<LimiterStats> limiters(long now) {
    return guard(Role.LIMITER).view().limiters(now);
  }

  @Override
  public @Nullable BulkheadStats bulkhead() {
    return views().map(GuardView::bulkhead).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
