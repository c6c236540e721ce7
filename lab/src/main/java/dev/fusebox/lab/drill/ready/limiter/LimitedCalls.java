package dev.fusebox.lab.drill.ready.limiter;

import dev.fusebox.control.Outcomes;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.ready.DrilledTarget;

/**
 * Counts the calls of a target with a limit, and separates the drill's from everybody's.
 *
 * @param keyed whether each key has the limit to itself
 */
record LimitedCalls(DrilledTarget target, boolean keyed, long callsPerRequest) {

  Outcomes all(Span span) {
    return own(span.everybody());
  }

  /** The drill's calls, or everybody's where nobody else calls or the drill only watches. */
  Outcomes own(Span span) {
    return target.admissions(span.counts(target.names()));
  }

  /** The calls that draw on the permits under test. Other callers' keys have their own. */
  Outcomes atTheLimit(Span span) {
    return keyed ? own(span) : all(span);
  }
}
