package dev.fusebox.lab.drill.file;

import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.drill.engine.TargetCounts;
import dev.fusebox.lab.load.LoadResult;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * What an expectation is judged on.
 *
 * @param tally the answers to the requests that it is about
 * @param passes how many of them passed a check's answer test
 * @param span the samples taken while the phase's conditions were in force
 * @param whole the same, with the moment in which they were put in force
 * @param background what is known from before the span
 * @param targets the names of the targets that it is about
 */
record Evidence(
    Tally tally,
    ToLongFunction<Predicate<LoadResult>> passes,
    Span span,
    Span whole,
    double seconds,
    Background background,
    List<String> targets) {

  /**
   * What is known from before a phase.
   *
   * @param start the sample at the start of the drill
   * @param otherRate the calls a second at the targets that are taken to be other traffic
   */
  record Background(Sample start, double otherRate) {}

  TargetCounts counts() {
    return span.counts(targets);
  }

  /** How many of the calls may be other traffic. */
  long otherCalls() {
    return (long) Math.ceil(background.otherRate * span.seconds());
  }

  boolean calledSinceStart() {
    return Span.between(background.start, span.last()).counts(targets).calls() > 0;
  }
}
