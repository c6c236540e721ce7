package dev.fusebox.lab.drill.ready.limiter;

import dev.fusebox.control.Outcomes;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.ready.DrilledMethod;

/**
 * Counts the calls of a method with a limit, and separates the drill's from everybody's.
 *
 * @param keyed whether each key has the limit to itself
 * @param traced whether the drill's requests are being traced to the method
 */
record LimitedCalls(DrilledMethod method, boolean keyed, boolean traced, long callsPerRequest) {

  Outcomes all(Span span) {
    return span.counts(method.name()).outcomes();
  }

  /**
   * The drill's calls, or everybody's if there is no trace. A trace sees only admitted calls. The
   * drill's other calls count as refused, as far as the agents have counted refusals.
   */
  Outcomes own(Span span) {
    if (!traced) {
      return all(span);
    }
    long admitted = span.traced(method.signature());
    long others = Math.max(0, span.answers() * callsPerRequest - admitted);
    return new Outcomes(admitted, 0, 0, Math.min(others, all(span).refused()), 0, 0, 0, 0, 0, 0);
  }

  /** The calls that draw on the permits under test. Other callers' keys have their own. */
  Outcomes atTheLimit(Span span) {
    return keyed ? own(span) : all(span);
  }
}
