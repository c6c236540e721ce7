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
 * @param start the sample at the start of the drill
 * @param targets the names of the targets that it is about
 */
record Evidence(
    Tally tally,
    ToLongFunction<Predicate<LoadResult>> passes,
    Span span,
    Span whole,
    double seconds,
    Sample start,
    List<String> targets) {

  TargetCounts counts() {
    return span.counts(targets);
  }

  boolean calledSinceStart() {
    return Span.between(span.last().isOwn() ? start : start.everybody(), span.last())
            .counts(targets)
            .calls()
        > 0;
  }
}
