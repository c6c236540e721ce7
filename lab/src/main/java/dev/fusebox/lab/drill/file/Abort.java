package dev.fusebox.lab.drill.file;

import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.load.Answer;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.Request;
import java.util.Optional;

/** Watches one abort condition, over two seconds at a time. */
final class Abort implements Load.Listener {
  private static final double WINDOW_SECONDS = 2;

  private volatile Witness witness;
  private double since;

  /** Begins to watch, at the start of a phase. */
  Abort(Expectation condition) {
    this.witness = new Witness(condition);
  }

  @Override
  public void sent(Request request, long lagNanos) {}

  @Override
  public void answered(Answer answer) {
    witness.answered(answer);
  }

  /**
   * The failed criterion, if a window has just ended in which any line of the condition was true.
   */
  Optional<Criterion> poll(PhaseRecord record) {
    double seconds = record.seconds() - since;
    if (seconds < WINDOW_SECONDS) {
      return Optional.empty();
    }
    since = record.seconds();
    Witness ended = witness;
    witness = new Witness(ended.expectation);
    Span span = record.steady().tail(WINDOW_SECONDS);
    Evidence evidence =
        ended.evidence(span, span, ended.expectation.target() == null ? seconds : span.seconds());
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
