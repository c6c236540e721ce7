package dev.fusebox.lab.drill.file;

import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Watches one abort condition, over two seconds at a time. */
final class Abort implements Load.Listener {
  private static final double WINDOW_SECONDS = 2;

  private volatile EvidenceCollector collector;
  private double since;

  /** The window's own samples: a long phase thins those of its record. */
  private final List<Sample> samples = new ArrayList<>();

  /** Begins to watch, at the start of a phase. */
  Abort(Expectation condition) {
    this.collector = new EvidenceCollector(condition);
  }

  @Override
  public void answered(LoadResult answer) {
    collector.answered(answer);
  }

  /**
   * The failed criterion, if a window has just ended in which any line of the condition was true.
   */
  Optional<Criterion> poll(PhaseRecord record) {
    Span steady = record.steady();
    if (samples.isEmpty()) {
      samples.add(steady.first());
    }
    samples.add(steady.last());
    double seconds = record.seconds() - since;
    if (seconds < WINDOW_SECONDS) {
      return Optional.empty();
    }
    since = record.seconds();
    EvidenceCollector ended = collector;
    collector = new EvidenceCollector(ended.expectation);
    Span span = new Span(List.copyOf(samples));
    samples.subList(0, samples.size() - 1).clear();
    // It protects the service, so everybody's calls count, and the drill's own guards too.
    return judge(ended, span.everybody(), seconds, record)
        .or(() -> judge(ended, span, seconds, record));
  }

  private static Optional<Criterion> judge(
      EvidenceCollector ended, Span span, double seconds, PhaseRecord record) {
    Evidence evidence =
        ended.evidence(
            span,
            span,
            ended.expectation.target() == null ? seconds : span.seconds(),
            span.first());
    for (Check check : ended.expectation.checks().values()) {
      Reading reading = check.read().apply(evidence);
      if (reading.holds()) {
        String condition = ended.expectation.subject() + ": " + check.claim();
        return Optional.of(
            new Criterion.Claim("abort", "The drill is not aborted by " + condition)
                .judge(
                    false,
                    reading.measured()
                        + ", "
                        + Amounts.seconds(record.seconds())
                        + " into "
                        + record.name(),
                    () -> check.why().apply(evidence)));
      }
    }
    return Optional.empty();
  }
}
