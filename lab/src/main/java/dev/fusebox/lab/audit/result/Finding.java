package dev.fusebox.lab.audit.result;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One bug, which showed in two runs.
 *
 * @param request the request's name
 * @param call what was asked of the dependency: the HTTP method, the command or the SQL's start
 * @param seen a sentence or two on what was done and what happened
 * @param lines the application's frames at the call, innermost first. Reactive code may have none
 * @param timeline the calls around the fault
 * @param reproduce shell commands
 * @param timeout the timeout on the dependency that mends it with no change of code, if any does
 */
public record Finding(
    FindingKind id,
    String request,
    String dependency,
    String call,
    String seen,
    List<String> lines,
    List<Span> timeline,
    String reproduce,
    String fix,
    @Nullable Duration timeout) {
  /** A call, in milliseconds since the request's first call began. */
  public record Span(String call, double start, double millis, String result, boolean faulted) {}
}
