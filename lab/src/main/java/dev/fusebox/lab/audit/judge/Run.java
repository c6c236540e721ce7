package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.TraceReport;
import dev.fusebox.control.TracedCall;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.load.LoadResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sending of a request.
 *
 * @param answer null if the audit stopped waiting for it
 * @param millis until the answer came, or the audit stopped waiting
 * @param atAnswer the trace at that moment
 * @param trace the trace once the request's work had settled
 */
public record Run(
    @Nullable LoadResult answer, double millis, TraceReport atAnswer, TraceReport trace) {
  /** The answer's status; 0 if there was none. */
  public int status() {
    return answer == null ? 0 : answer.status();
  }

  public String body() {
    return answer == null ? "" : answer.body();
  }

  public boolean failed() {
    return status() == 0 || status() >= 400;
  }

  /** Whether an agent says that a fallback or a stale value went into the answer. */
  public boolean isMarkedDegraded() {
    return answer != null && "degraded".equals(answer.header("Fusebox-Outcome"));
  }

  public List<TracedCall> calls() {
    return trace.calls();
  }

  public List<TracedCall> calls(String signature) {
    return calls().stream().filter(call -> call.signature().equals(signature)).toList();
  }

  public int count(String signature) {
    return calls(signature).size();
  }

  /** The calls that the fault hit. */
  public List<TracedCall> hits() {
    return calls().stream().filter(TracedCall::hit).toList();
  }

  /** What the user got, for a sentence: "the answer was 500". */
  public String outcome() {
    if (answer == null) {
      return "no answer came in " + Amounts.nanos(millis * 1e6);
    }
    return answer.failure() != null
        ? "there was no answer (" + answer.failure() + ")"
        : "the answer was " + status();
  }
}
