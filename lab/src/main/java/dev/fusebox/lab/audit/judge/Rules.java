package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.TraceReport;
import dev.fusebox.control.TracedCall;
import dev.fusebox.lab.audit.result.FindingKind;
import dev.fusebox.lab.drill.result.Amounts;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says what is wrong in one experiment. {@link WriteRules} has the rules for writes. */
public final class Rules {
  private static final int MOST_ATTEMPTS = 10;
  private static final double SHORTEST_PAUSE_MILLIS = 10;

  /** The exceptions that a mistake in the code throws, and that no client's failure does. */
  private static final Set<String> MISTAKES =
      Stream.of(
              NullPointerException.class,
              ClassCastException.class,
              IndexOutOfBoundsException.class,
              NoSuchElementException.class,
              NumberFormatException.class,
              ArithmeticException.class,
              ConcurrentModificationException.class,
              IllegalMonitorStateException.class,
              StackOverflowError.class)
          .map(Class::getName)
          .collect(Collectors.toUnmodifiableSet());

  private final Observation seen;
  private final Run run;
  private final List<Symptom> symptoms = new ArrayList<>();

  private Rules(Observation seen) {
    this.seen = seen;
    this.run = seen.broken();
  }

  /**
   * Applies every rule but that for recovery.
   *
   * @param notJudged takes a sentence for each rule that lacks its evidence
   */
  public static List<Symptom> apply(Observation seen, Consumer<String> notJudged) {
    Rules rules = new Rules(seen);
    if (seen.experiment() == Experiment.HANG) {
      rules.hang();
    } else if (seen.experiment() == Experiment.DRIP) {
      rules.drip();
    } else if (seen.experiment().isOutage()) {
      rules.retries();
      rules.status();
    }
    rules.crash();
    Leaks.in(seen)
        .ifPresent(
            leak ->
                rules.add(FindingKind.ERROR_LEAK, rules.run.outcome() + ", and showed " + leak));
    if (!seen.broken().trace().truncated()) {
      rules.symptoms.addAll(WriteRules.apply(seen, notJudged));
    }
    if (seen.broken().answer() == null && rules.symptoms.isEmpty()) {
      notJudged.accept(seen.intro() + ", " + seen.broken().outcome() + ".");
    }
    return rules.symptoms;
  }

  /** Whether quick retries may have been hidden by the time that code takes on its first run. */
  public static boolean deservesSecondLook(Observation seen) {
    return seen.attempts() >= 3
        && pauses(seen).stream().anyMatch(pause -> pause < 5 * SHORTEST_PAUSE_MILLIS);
  }

  private void add(FindingKind kind, String what) {
    symptoms.add(new Symptom(kind, seen.hit(), what));
  }

  private void hang() {
    if (run.answer() == null) {
      if (seen.hit().inProgress()) {
        add(
            FindingKind.NO_TIMEOUT,
            "the request was still waiting for it after "
                + Amounts.nanos(seen.hit().millis() * 1e6));
      }
      return;
    }
    // The trace was read again a while after the answer, so a call that was just ending has ended.
    boolean held = seen.hit().inProgress();
    boolean hitInTime = run.atAnswer().calls().stream().anyMatch(TracedCall::hit);
    boolean more =
        run.calls().stream()
            .skip(run.atAnswer().calls().size())
            .anyMatch(call -> call.signature().equals(seen.point().signature()));
    if (hitInTime && (held || more)) {
      add(
          FindingKind.WORK_OUTLIVES,
          run.outcome()
              + " after "
              + Amounts.nanos(run.millis() * 1e6)
              + (held ? ", and the call went on" : ", and it was called again later"));
    }
  }

  /** The audit drips only a call whose hang was given up, so its timeout is one for silence. */
  private void drip() {
    if (run.answer() == null) {
      add(FindingKind.NO_DEADLINE, run.outcome() + ", although the call is given up when it hangs");
    }
  }

  private void retries() {
    int attempts = seen.attempts();
    if (attempts > MOST_ATTEMPTS) {
      add(
          FindingKind.RETRY_STORM,
          "it was tried "
              + (attempts == Experiment.MAX_ATTEMPTS ? "at least " : "")
              + attempts
              + " times");
    }
    List<Double> pauses = pauses(seen);
    for (int i = 1; i < pauses.size(); i++) {
      if (Math.max(pauses.get(i - 1), pauses.get(i)) < SHORTEST_PAUSE_MILLIS) {
        add(
            FindingKind.RETRY_NO_PAUSE,
            "3 of its " + attempts + " attempts came in a row, under 10 ms apart");
        return;
      }
    }
  }

  /** The times between attempts. There are none if other calls of a loop lie among them. */
  private static List<Double> pauses(Observation seen) {
    List<TracedCall> hits = seen.broken().hits();
    return IntStream.range(1, seen.callsHit() == 1 ? hits.size() : 0)
        .mapToObj(i -> hits.get(i).startedAt() - hits.get(i - 1).endedAt())
        .toList();
  }

  private void status() {
    if (run.status() / 100 == 4 && run.status() != 408 && run.status() != 429) {
      add(FindingKind.WRONG_STATUS, run.outcome());
    }
  }

  private void crash() {
    if (run.answer() == null || !run.failed()) {
      return;
    }
    for (TraceReport.Thrown thrown : run.trace().exceptions()) {
      boolean usual =
          seen.baseline().runs().stream()
              .anyMatch(clean -> clean.trace().exceptions().contains(thrown));
      if (!usual && thrown.types().stream().anyMatch(MISTAKES::contains)) {
        add(
            FindingKind.CRASH,
            "the request died of "
                + thrown.types().get(0)
                + (thrown.line() == null ? "" : " at " + thrown.line()));
        return;
      }
    }
  }
}
