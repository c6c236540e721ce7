package dev.fusebox.control;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a trace has recorded so far.
 *
 * @param requests how many of the tester's requests have arrived
 * @param calls in the order in which they began
 * @param truncated whether there were more calls than a trace keeps
 * @param exceptions those that left the application's handlers
 * @param hosts the {@code Host} headers of all requests, the tester's or not, as {@code host:port}.
 *     They show the addresses by which others call this service
 */
public record TraceReport(
    int requests,
    List<TracedCall> calls,
    boolean truncated,
    List<Thrown> exceptions,
    List<String> hosts) {
  /**
   * The root cause of an exception, without its message.
   *
   * @param types its class, and then that class's superclasses
   * @param line the application's innermost frame in its stack trace
   */
  public record Thrown(List<String> types, @Nullable String line) {}

  /** Joins the reports of a fleet's members. */
  public static TraceReport merge(Collection<TraceReport> reports) {
    return new TraceReport(
        reports.stream().mapToInt(TraceReport::requests).sum(),
        reports.stream()
            .flatMap(report -> report.calls.stream())
            .sorted(Comparator.comparingDouble(TracedCall::startedAt))
            .toList(),
        reports.stream().anyMatch(TraceReport::truncated),
        reports.stream().flatMap(report -> report.exceptions.stream()).toList(),
        reports.stream().flatMap(report -> report.hosts.stream()).distinct().toList());
  }
}
