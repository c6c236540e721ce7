package dev.fusebox.lab.drill.file;

import dev.fusebox.lab.drill.engine.Counts;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.load.Answer;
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
 * @param targets the names of the targets that it is about
 */
record Evidence(
    Tally tally,
    ToLongFunction<Predicate<Answer>> passes,
    Span span,
    Span whole,
    double seconds,
    List<String> targets) {

  Counts counts() {
    return span.counts(targets);
  }
}
