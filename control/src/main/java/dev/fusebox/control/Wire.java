package dev.fusebox.control;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The calls that one target has been seen to make to another.
 *
 * @param to the name of the target that is called
 * @param calls how many calls were seen
 * @param callerCalls how many calls of the caller were watched, including those that made none
 */
public record Wire(String to, Source source, long calls, long callerCalls) {
  /** Which part of the caller made the calls. */
  public enum Source {
    /** Its own code, with no recorded method in between. This is counted in a sample of calls. */
    BODY,
    /** Its fallback. This is counted in a sample of the fallback's calls. */
    FALLBACK,
    /** Anything that worked for a request to this route. Every call to a dependency is counted. */
    REQUEST
  }

  /** The mean number of calls for each call of the caller, which for a route is each request. */
  public double perCall() {
    return callerCalls == 0 ? 0 : (double) calls / callerCalls;
  }

  /** Adds up the wires that several instances have for one target. */
  public static List<Wire> sum(List<List<Wire>> byInstance) {
    Map<Source, Long> watched = new LinkedHashMap<>();
    Map<Map.Entry<Source, String>, Long> calls = new LinkedHashMap<>();
    for (List<Wire> wires : byInstance) {
      Map<Source, Long> own = new LinkedHashMap<>();
      for (Wire wire : wires) {
        own.put(wire.source, wire.callerCalls);
        calls.merge(Map.entry(wire.source, wire.to), wire.calls, Long::sum);
      }
      // An instance that lacks one wire has still watched calls that did not use it.
      own.forEach((source, count) -> watched.merge(source, count, Long::sum));
    }
    return calls.entrySet().stream()
        .map(
            sum -> {
              Source source = sum.getKey().getKey();
              return new Wire(
                  sum.getKey().getValue(),
                  source,
                  sum.getValue(),
                  watched.getOrDefault(source, 0L));
            })
        .toList();
  }
}
