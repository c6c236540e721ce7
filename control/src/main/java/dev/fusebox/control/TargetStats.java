package dev.fusebox.control;

import dev.fusebox.control.text.TargetPattern;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One target's figures. Counts are totals since the start, and never fall.
 *
 * @param name unique in an instance
 * @param signature a method's name with its parameter types; for a client, the name again
 * @param calls the sum of the outcomes
 * @param fallbacks calls answered by a fallback or a stale value
 * @param stale those of them answered by a stale value
 * @param injected attempts that a fault hit
 * @param attempts calls that were not refused, plus retries
 * @param sent attempts that reached the body or the wire
 * @param wouldRefuse calls that a guard in observe-only mode would have refused
 * @param latency of every call that was not refused
 * @param guards the settings sections in force, such as {@code circuitBreaker}
 * @param dependencies the targets that its body, or a route's request, has been seen to call
 * @param fallbackDependencies the targets that its fallback has been seen to call
 * @param wires the same calls, with how many there are
 * @param failures how it has failed in the last minute, the most frequent first
 * @param addresses for a service behind a load balancer, the hosts and ports that it has called
 */
public record TargetStats(
    String name,
    TargetKind kind,
    String signature,
    long calls,
    Outcomes outcomes,
    long fallbacks,
    long stale,
    long retries,
    long injected,
    long attempts,
    long sent,
    long wouldRefuse,
    Latency latency,
    Recent recent,
    List<String> guards,
    @Nullable BreakerStats breaker,
    List<LimiterStats> limiters,
    @Nullable BulkheadStats bulkhead,
    List<String> dependencies,
    List<String> fallbackDependencies,
    List<Wire> wires,
    List<FailureStats> failures,
    List<String> addresses) {

  /** Release 0.1.0 wrote none of these lists. */
  public TargetStats {
    wires = Objects.requireNonNullElse(wires, List.of());
    failures = Objects.requireNonNullElse(failures, List.of());
    addresses = Objects.requireNonNullElse(addresses, List.of());
  }

  /** Whether a pattern names this target, by its signature or by one of its addresses. */
  public boolean matches(TargetPattern pattern) {
    return pattern.matches(signature, addresses.stream().map(at -> nameAt(name, at)).toList());
  }

  /** An HTTP target's name with an address in place of its service. */
  public static String nameAt(String name, String address) {
    return TargetKind.HTTP.prefix() + address + name.substring(name.indexOf('/'));
  }

  /**
   * The last 10 seconds.
   *
   * @param rate calls a second
   */
  public record Recent(
      double rate,
      Outcomes outcomes,
      long fallbacks,
      long retries,
      long injected,
      Latency latency) {
    public static final Recent IDLE = new Recent(0, Outcomes.NONE, 0, 0, 0, Latency.NONE);
  }
}
