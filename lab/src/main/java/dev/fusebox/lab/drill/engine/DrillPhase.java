package dev.fusebox.lab.drill.engine;

import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.load.LoadResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A stretch of a drill with one rate and one set of conditions. It lasts its length unless told
 * otherwise.
 */
public final class DrillPhase {
  /** How long a request may take unless a drill says otherwise. */
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  private static final double FASTEST_SINGLE_REQUESTS = 20;

  final String name;
  final double seconds;
  final List<Condition> conditions = new ArrayList<>();
  final List<Load.Listener> listeners = new ArrayList<>();
  List<LoadRequest> requests = List.of();
  double rate;
  Duration timeout = DEFAULT_TIMEOUT;
  Function<LoadResult, ClientOutcome> reading = ClientOutcome::of;
  Predicate<PhaseRecord> until = record -> false;
  boolean mayFallBehind;
  boolean reported = true;
  long mostRequests = Long.MAX_VALUE;

  public DrillPhase(String name, double seconds) {
    this.name = name;
    this.seconds = seconds;
  }

  /** A phase that sends each of these requests once, and is neither judged nor reported. */
  public static DrillPhase eachOnce(
      String name, List<LoadRequest> requests, double perSecond, Duration timeout) {
    List<LoadRequest> each =
        requests.stream()
            .map(r -> new LoadRequest(r.name(), r.method(), r.urls(), r.headers(), r.body(), 1))
            .distinct()
            .toList();
    double rate = Math.min(perSecond, FASTEST_SINGLE_REQUESTS);
    DrillPhase phase =
        new DrillPhase(name, each.size() / rate + timeout.toSeconds())
            .offering(each, rate, timeout);
    phase.reported = false;
    phase.mostRequests = each.size();
    return phase.mayFallBehind().until(record -> record.tally().requests() == each.size());
  }

  /**
   * Offers these requests. With none, or a rate of zero, the phase watches traffic from elsewhere.
   */
  public DrillPhase offering(List<LoadRequest> requests, double perSecond, Duration timeout) {
    this.requests = requests;
    this.rate = requests.isEmpty() ? 0 : perSecond;
    this.timeout = timeout;
    return this;
  }

  public DrillPhase under(Collection<? extends Condition> more) {
    conditions.addAll(more);
    return this;
  }

  public DrillPhase under(Condition condition) {
    return under(List.of(condition));
  }

  /** Ends the phase as soon as this is true. It is asked after each sample. */
  public DrillPhase until(Predicate<PhaseRecord> done) {
    this.until = done;
    return this;
  }

  /** Classifies the phase's responses with this function in place of {@link ClientOutcome#of}. */
  public DrillPhase reading(Function<LoadResult, ClientOutcome> reading) {
    this.reading = reading;
    return this;
  }

  /** Adds a listener to the phase's requests and answers. */
  public DrillPhase telling(Load.Listener listener) {
    listeners.add(listener);
    return this;
  }

  /**
   * Lets the drill go on if the load generator falls behind in this phase, which is either not
   * judged or checked by its script.
   */
  public DrillPhase mayFallBehind() {
    this.mayFallBehind = true;
    return this;
  }
}
