package dev.fusebox.lab.audit;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.lab.audit.judge.Baseline;
import dev.fusebox.lab.audit.judge.CallPoint;
import dev.fusebox.lab.audit.judge.Evidence;
import dev.fusebox.lab.audit.judge.Experiment;
import dev.fusebox.lab.audit.judge.Observation;
import dev.fusebox.lab.audit.judge.Run;
import dev.fusebox.lab.audit.judge.Symptom;
import dev.fusebox.lab.audit.result.AuditResult;
import dev.fusebox.lab.audit.result.FindingKind;
import dev.fusebox.lab.drill.result.Amounts;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes single experiments on one request, each between two runs that are at its baseline. */
final class Experimenter {
  private static final long TURN_MILLIS = 400;
  private static final long PROBE_TURN_MILLIS = 50;
  private static final long PROBE_DELAY_MILLIS = 200;

  /** How long work may go on after an answer, and is watched. */
  private static final long LINGER_MILLIS = 1_000;

  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  private final AuditedService service;
  private final Ledger ledger;
  private final Evidence evidence;
  private final Baseline baseline;
  private final Set<String> sharedBreakers;

  /** Ends an experiment that could not be made whole. The message says why. */
  static final class StoppedShort extends RuntimeException {
    private static final long serialVersionUID = 1;

    StoppedShort(String message) {
      super(message);
    }
  }

  /** The runs of one session. The first alone is there if it was not at the baseline. */
  private record Attempt(Run before, @Nullable Run broken, Run after) {}

  Experimenter(
      AuditedService service,
      Ledger ledger,
      Evidence evidence,
      Baseline baseline,
      Set<String> sharedBreakers) {
    this.sharedBreakers = sharedBreakers;
    this.service = service;
    this.ledger = ledger;
    this.evidence = evidence;
    this.baseline = baseline;
  }

  /**
   * Whether the answer waits for a call. A call in the background often ends before the answer by
   * chance, so it is delayed, to see if the answer is late too.
   */
  boolean waitsFor(CallPoint point) {
    double usual = baseline.runs().stream().mapToDouble(Run::millis).min().orElse(0);
    long delay = PROBE_DELAY_MILLIS + 2 * (long) usual;
    FaultSpec fault = FaultSpec.on(point.call().target()).delay(Duration.ofMillis(delay)).build();
    var breakage = new TraceOrder.Breakage(point.signature(), 1, 1, fault);
    boolean late = point.call().afterAnswerMillis() > 0;
    Function<Session, Run> probe =
        session -> session.broken(breakage, service.patience.plusMillis(delay), 0);
    Run run = service.turns.take(PROBE_TURN_MILLIS, () -> inSession(probe));
    if (run.hits().isEmpty() && !late) {
      awaitBaseline(cleanRun(), null);
      run = inSession(probe);
    }
    if (run.hits().isEmpty() && !late) {
      ledger.notJudged(point + " was not called when it was to be delayed.");
      return false;
    }
    boolean waits =
        run.hits().stream()
                .anyMatch(hit -> !hit.inProgress() && hit.afterAnswerMillis() < delay / 2.0)
            || (!run.hits().isEmpty() && gaveUpWaiting(run));
    if (!waits) {
      ledger.role(point.call().target(), AuditResult.Role.BACKGROUND);
    }
    return waits;
  }

  /** A request whose own timeout is shorter than the delay shows that by its answer. */
  private boolean gaveUpWaiting(Run run) {
    if (run.failed() || baseline.hasAnswerOf(run)) {
      return run.failed() && run.status() != 429;
    }
    Run after = cleanRun();
    return baseline.hasAnswerOf(after) && !baseline.plus(after).hasAnswerOf(run);
  }

  /**
   * Makes an experiment. Null if the request was not at its baseline, or the fault hit nothing.
   *
   * @param linger whether to watch for work that follows the answer, as a hang always does
   */
  @Nullable Observation make(Experiment experiment, CallPoint point, boolean linger) {
    boolean hang = experiment == Experiment.HANG;
    Supplier<Attempt> work =
        () -> inSession(session -> attempt(session, experiment, point, linger || hang));
    Attempt attempt =
        experiment.holdsCall()
            ? service.holds.hold(point.call(), work)
            : service.turns.take(TURN_MILLIS, work);
    Run broken = attempt.broken;
    if (broken == null || broken.hits().isEmpty()) {
      awaitBaseline(attempt.after, null);
      return null;
    }
    Observation seen =
        new Observation(experiment, point, baseline.plus(attempt.before), attempt.before, broken);
    Run after = awaitBaseline(attempt.after, seen);
    return new Observation(experiment, point, seen.baseline().plus(after), attempt.before, broken);
  }

  private Attempt attempt(Session session, Experiment experiment, CallPoint point, boolean linger) {
    Run before = session.clean();
    if (!baseline.isMetBy(before)) {
      return new Attempt(before, null, before);
    }
    // Retries that pause may need longer than one hung call is given.
    Duration limit = service.patience.multipliedBy(experiment.holdsCall() ? 1 : 2);
    TraceOrder.Breakage wanted = experiment.breakage(point, before);
    Run broken;
    try (SharedBreakers.Room room =
        service.breakers.reserve(sharedBreakers, wanted.times(), this::cleanRun)) {
      int times = room.failures();
      var allowed =
          new TraceOrder.Breakage(
              wanted.signature(), wanted.nth(), Math.max(1, times), wanted.fault());
      broken = times == 0 ? null : session.broken(allowed, limit, linger ? LINGER_MILLIS : 0);
      if (broken == null
          || (times < wanted.times() && broken.count(wanted.signature()) >= wanted.nth() + times)) {
        throw new StoppedShort(
            "The experiment '%s' on %s was stopped short, since it could open %s for all requests."
                .formatted(experiment.id(), point, String.join(" or ", sharedBreakers)));
      }
    }

    return new Attempt(before, broken, cleanRun());
  }

  /** A clean run with guards that no fault has touched. */
  private Run cleanRun() {
    return inSession(Session::clean);
  }

  private <T> T inSession(Function<Session, T> work) {
    try (Session session = new Session(service, ledger)) {
      return work.apply(session);
    }
  }

  /**
   * Sends the request until it is at its baseline, and returns that run. If it never is, this
   * request's audit ends.
   *
   * @param cause the experiment after which it has left its baseline; null if it did so by itself
   */
  private Run awaitBaseline(Run first, @Nullable Observation cause) {
    long end = System.nanoTime() + service.recovery.toNanos();
    Run run = first;
    for (long pause = FIRST_PAUSE_MILLIS;
        !baseline.isMetBy(run);
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      long left = (end - System.nanoTime()) / 1_000_000;
      if (left <= 0) {
        // The calls that other experiments hold may be all that is in its way.
        Run alone = service.holds.withNone(this::cleanRun);
        if (baseline.isMetBy(alone)) {
          return alone;
        }
        throw notRecovered(alone, cause);
      }
      Session.pause(Math.min(pause, left));
      run = cleanRun();
    }
    return run;
  }

  private Ledger.GivenUp notRecovered(Run last, @Nullable Observation cause) {
    String state =
        last.failed()
            ? last.outcome()
            : "it neither made its usual calls nor gave its usual answer";
    // A limit, or stock that the audit's own orders have used up, is no failure to recover.
    boolean refused = last.status() / 100 == 4;
    boolean dependencyDown =
        last.calls().stream().anyMatch(call -> call.status() >= 500 || !call.sent());
    if (cause == null || refused || dependencyDown) {
      return ledger.giveUp(
          "It stopped working with no fault in force: "
              + state
              + ". Its other experiments were left out.");
    }
    String seen =
        "the request did not recover: "
            + Amounts.nanos((double) service.recovery.toNanos())
            + " after the fault had ended, "
            + state;
    ledger.found(evidence.finding(new Symptom(FindingKind.NO_RECOVERY, cause.hit(), seen), cause));
    return ledger.giveUp("It did not recover, so its other experiments were left out.");
  }
}
