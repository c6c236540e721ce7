package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.Names;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * What the ready-made drills share: the user's request, the user's settings, and finding the guard.
 */
public abstract class ReadyMadeDrill implements Script {
  private static final double WARM_UP_SECONDS = 2;

  public final DrillSpec spec;
  public final DrillOptions options;

  /** In force in every phase. */
  public final List<Condition> standing = new ArrayList<>();

  private Duration timeout = DrillPhase.DEFAULT_TIMEOUT;
  private boolean contacted;

  /** Takes the ids of the drill's criteria, to refuse a misspelt {@code --skip}. */
  public ReadyMadeDrill(DrillSpec spec, List<String> criteria) {
    this.spec = spec;
    this.options = spec.options();
    for (String id : options.skipped()) {
      if (!criteria.contains(id)) {
        throw new IllegalArgumentException(
            "--skip: no criterion " + Names.quote(id) + "; " + Names.hint(id, criteria));
      }
    }
  }

  @Override
  public String kind() {
    return spec.kind().key();
  }

  @Override
  public String name() {
    String title = StringUtils.capitalize(kind()) + " drill";
    return spec.target().isEmpty() ? title : title + " of " + spec.target();
  }

  @Override
  public void play(PhaseRunner stage) {
    stage.findings().adjust(options.skipped(), options.isOn(DrillOption.STRICT));
    stage
        .findings()
        .describe(
            spec.watching()
                ? "The traffic comes from elsewhere."
                : "The request is " + spec.requests().get(0) + ".");
    if (!spec.watching()) {
      stage.keepApart();
    }
    drill(stage);
  }

  protected abstract void drill(PhaseRunner stage);

  /** A phase with the user's request and settings, and answers read as the user said. */
  public DrillPhase phase(String name, double seconds, double rate) {
    if (rate > Load.MAX_RATE && !spec.watching()) {
      throw new CouldNotRun(
          "The drill would need "
              + Amounts.rate(rate)
              + ", more than its load generator offers. Lower the limit for"
              + " the drill (--set rateLimited=1000/s, unless it is another library's), or bring other load and use --watch.");
    }
    Duration patience =
        options.seconds(DrillOption.TIMEOUT).map(ReadyMadeDrill::duration).orElse(timeout);
    return new DrillPhase(name, seconds)
        .offering(spec.requests(), rate, patience)
        .under(standing)
        .reading(reading());
  }

  public Function<LoadResult, ClientOutcome> reading() {
    Optional<Double> refusedStatus = options.number(DrillOption.REFUSED_STATUS);
    Optional<String> fallbackBody = options.text(DrillOption.FALLBACK_BODY);
    return answer -> {
      if (refusedStatus.isPresent() && refusedStatus.get().intValue() == answer.status()) {
        return ClientOutcome.REFUSED;
      }
      ClientOutcome seen = ClientOutcome.of(answer);
      return seen == ClientOutcome.NORMAL
              && fallbackBody.filter(answer.body()::contains).isPresent()
          ? ClientOutcome.DEGRADED
          : seen;
    };
  }

  /**
   * Warms the application up until the first answer has come and it is ready, for no longer than
   * {@code patience} seconds more than the warm-up's own length.
   */
  public PhaseRecord warmUp(
      PhaseRunner stage, double rate, double patience, Predicate<PhaseRecord> ready) {
    contact(stage);
    double seconds = options.seconds(DrillOption.WARM_UP).orElse(WARM_UP_SECONDS);
    return stage.runAndSettle(
        phase("warm-up", seconds + patience + timeout.toSeconds(), rate)
            .mayFallBehind()
            .until(
                r ->
                    r.seconds() >= seconds
                        && (spec.watching() || r.tally().count() > 0)
                        && ready.test(r)));
  }

  /**
   * Warms up as {@link #warmUp} does, and ends the drill unless its own requests reach the target.
   */
  public PhaseRecord warmUpTo(
      DrilledTarget target,
      PhaseRunner stage,
      double rate,
      double patience,
      Predicate<PhaseRecord> ready) {
    PhaseRecord record = warmUp(stage, rate, patience, ready);
    requireCalled(record, target);
    if (spec.watching() || (record.wasFollowedTo(target.name()) && !missesDependency(record))) {
      return record;
    }
    List<String> needed = new ArrayList<>(List.of(target.name()));
    needed.addAll(dependencies(record).stream().filter(record::mostRequestsCall).toList());
    Span pause = stage.listen(RequestPath.LISTENING_SECONDS);
    for (String name : needed) {
      if (!record.mostRequestsCall(name) || pause.counts(name).calls() > 0) {
        throw CouldNotRun.notReached(
            record.wasFollowedTo(name) ? needed.get(needed.size() - 1) : name);
      }
    }
    stage.share();
    return warmUp(stage, rate, patience, ready);
  }

  /**
   * Whether the dependency that the user named is called, but the requests are not followed there.
   */
  private boolean missesDependency(PhaseRecord record) {
    List<String> names = dependencies(record);
    return names.stream().noneMatch(record::wasFollowedTo)
        && names.stream().anyMatch(record::mostRequestsCall);
  }

  private List<String> dependencies(PhaseRecord record) {
    return options.text(DrillOption.DEPENDENCY).map(record.whole().last()::names).orElse(List.of());
  }

  /** Goes on sending until the breakers that a phase left open have closed. */
  public void awaitClosed(PhaseRunner stage, PhaseRecord record, double rate, double patience) {
    Sample last = record.whole().last();
    List<String> open =
        record.whole().called().stream().filter(name -> !last.isClosed(name)).toList();
    if (!open.isEmpty()) {
      open.forEach(stage::watch);
      stage.runAndSettle(
          phase("rest until closed", patience, rate)
              .mayFallBehind()
              .until(r -> open.stream().allMatch(r.steady().last()::isClosed)));
    }
  }

  /** Gives requests long enough to outlast a call that takes so many seconds. */
  public void allowFor(double seconds) {
    timeout = duration(Math.max((double) DrillPhase.DEFAULT_TIMEOUT.toSeconds(), seconds + 5));
  }

  /**
   * The matching target that has this guard and is on the request's path, with the user's settings
   * in force on it.
   */
  public DrilledTarget find(PhaseRunner stage, String section) {
    String pattern = resolve(stage);
    spec.settings()
        .forEach((key, value) -> standing.add(new Condition.Changed(pattern, key, value)));
    List<DrilledTarget> found =
        DrilledTarget.read(stage, stage.prepare(standing), pattern, section);
    if (found.size() > 1 && !spec.watching()) {
      contact(stage);
      Sample now = stage.settle();
      List<String> reached =
          now.targets().filter(t -> now.isOwn() && t.calls() > 0).map(TargetStats::name).toList();
      List<DrilledTarget> onPath = found.stream().filter(t -> reached.contains(t.name())).toList();
      found = onPath.isEmpty() ? found : onPath;
    }
    DrilledTarget guarded = DrilledTarget.choose(found, pattern);
    stage.watch(guarded.signature());
    return guarded;
  }

  /**
   * The pattern as typed, or with any package before it. A class may load only with its first call.
   */
  String resolve(PhaseRunner stage) {
    Optional<String> known = known(stage.settle());
    // A pattern over paths may match more once the request has been sent.
    if (known.isEmpty() || TargetKind.of(spec.target()) != TargetKind.METHOD) {
      contact(stage);
      known = known(stage.settle());
    }
    return known.orElse(spec.target());
  }

  /**
   * One request by itself, once. A cold application may take seconds over it, and time out a crowd.
   */
  private void contact(PhaseRunner stage) {
    if (!contacted) {
      contacted = true;
      stage.runAndSettle(phase("first request", 0.1, 1).mayFallBehind());
    }
  }

  private Optional<String> known(Sample sample) {
    return Stream.of(spec.target(), "*." + spec.target(), "*$" + spec.target())
        .filter(pattern -> !sample.names(pattern).isEmpty())
        .findFirst();
  }

  /** Ends the drill unless the phase's traffic got to the target. */
  public void requireReached(PhaseRecord record, DrilledTarget guarded) {
    requireCalled(record, guarded);
    requireAnswers(record);
    if (!spec.watching()
        && !record.wasFollowedTo(guarded.name())
        && (record.whole().last().isOwn() || !record.mostRequestsCall(guarded.name()))) {
      throw CouldNotRun.notReached(guarded.name());
    }
  }

  /** Ends the drill if a phase whose answers are to be judged has none. */
  public void requireAnswers(PhaseRecord record) {
    if (!spec.watching() && record.tally().count() == 0) {
      throw new CouldNotRun(
          "No request ended in the phase "
              + Names.quote(record.name())
              + ". Raise --rate or --for.");
    }
  }

  private void requireCalled(PhaseRecord record, DrilledTarget guarded) {
    if (record.counts(guarded.name()).calls() == 0) {
      throw new CouldNotRun(
          "The drill saw no traffic at "
              + guarded.name()
              + (spec.watching()
                  ? ". Start the load before the drill."
                  : ": its requests ended in "
                      + record.tally().endings()
                      + ". Check the URL and the headers, and that this agent is the one behind the URL."));
    }
  }

  static Duration duration(double seconds) {
    return Duration.ofMillis(Math.max(1, Math.round(seconds * 1000)));
  }

  public static long nanos(double seconds) {
    return Math.round(seconds * 1e9);
  }
}
