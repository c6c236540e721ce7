package dev.fusebox.lab.drill.result;

import dev.fusebox.control.Latency;
import dev.fusebox.control.Outcomes;
import java.util.List;
import java.util.Map;

/**
 * What happened in one phase.
 *
 * @param start seconds since the drill began
 * @param rate the requests a second that were asked for; 0 if the drill sent none
 * @param conditions the faults, switches and settings in force
 * @param answers the requests by how they ended, as the client saw it
 * @param latency from the time that each request was due
 * @param targets what the agents counted
 */
public record PhaseSummary(
    String name,
    double start,
    double seconds,
    double rate,
    List<String> conditions,
    long requests,
    Map<String, Long> answers,
    Latency latency,
    List<Target> targets) {

  /**
   * One target's counts in the phase. {@code calls} leaves retries out; {@code attempts} does not.
   */
  public record Target(
      String name,
      long calls,
      Outcomes outcomes,
      long fallbacks,
      long retries,
      long attempts,
      long injected,
      long sent) {}
}
