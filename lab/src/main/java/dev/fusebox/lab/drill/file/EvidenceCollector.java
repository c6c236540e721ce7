package dev.fusebox.lab.drill.file;

import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.load.LoadResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Gathers the evidence for one expectation while a phase runs. */
final class EvidenceCollector implements Load.Listener {
  final Expectation expectation;
  private final Tally tally = new Tally(ClientOutcome::of);
  private final Map<Predicate<LoadResult>, AtomicLong> passes = new HashMap<>();

  EvidenceCollector(Expectation expectation) {
    this.expectation = expectation;
    for (Check check : expectation.checks().values()) {
      if (check.answerTest() != null) {
        passes.put(check.answerTest(), new AtomicLong());
      }
    }
  }

  @Override
  public void sent(LoadRequest request, long lagNanos) {
    if (concerns(request)) {
      tally.sent(request, lagNanos);
    }
  }

  @Override
  public void answered(LoadResult answer) {
    if (concerns(answer.request())) {
      passes.forEach((test, count) -> count.addAndGet(test.test(answer) ? 1 : 0));
      tally.answered(answer);
    }
  }

  Evidence evidence(Span span, Span whole, double seconds, Sample start) {
    String target = expectation.target();
    return new Evidence(
        tally,
        test -> Objects.requireNonNull(passes.get(test)).get(),
        span,
        whole,
        seconds,
        start,
        target == null ? List.of() : span.last().names(target));
  }

  private boolean concerns(LoadRequest request) {
    return expectation.target() == null
        && (expectation.request() == null || request.name().equals(expectation.request()));
  }
}
