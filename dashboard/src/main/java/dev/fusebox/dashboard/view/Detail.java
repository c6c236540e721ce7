package dev.fusebox.dashboard.view;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Latency;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.Setting;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.dashboard.why.Insight;
import dev.fusebox.dashboard.why.InstanceSnapshot;
import dev.fusebox.dashboard.why.Why;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/**
 * Everything about one target. Histograms arrive as percentiles and bins, so the page decodes
 * nothing.
 */
public record Detail(
    long now,
    TargetStats target,
    List<Point> fine,
    List<Point> seconds,
    List<Band> bands,
    Spread ok,
    Spread failed,
    Spread fallback,
    List<Setting> settings,
    List<Event> events,
    List<Insight> insights) {
  private static final int MAX_EVENTS = 200;

  /** A step of history, with percentiles. */
  public record Point(
      long time,
      Outcomes outcomes,
      long fallbacks,
      long retries,
      long injected,
      long attempts,
      long sent,
      @Nullable BreakerState breaker,
      Latency latency,
      @Nullable Long limit) {
    static Point of(History.Step step) {
      return new Point(
          step.time(),
          step.outcomes(),
          step.fallbacks(),
          step.retries(),
          step.injected(),
          step.attempts(),
          step.sent(),
          step.breaker(),
          step.latency().summary(),
          step.limit());
    }
  }

  /** The time during which a fault applied; {@code to} is null while it still does. */
  public record Band(
      String id, String effect, @Nullable String note, long from, @Nullable Long to) {}

  /** A whole distribution. */
  public record Spread(Latency latency, List<Bin> bins) {
    static Spread of(EncodedHistogram encoded) {
      Histogram histogram = encoded.decode();
      List<Bin> bins = new ArrayList<>();
      for (HistogramIterationValue bucket : histogram.recordedValues()) {
        bins.add(new Bin(bucket.getValueIteratedTo() / 1e6, bucket.getCountAtValueIteratedTo()));
      }
      return new Spread(Latency.of(histogram), bins);
    }
  }

  /** The values that round up to one bound. */
  public record Bin(double upToMs, long count) {}

  private static String fullName(Instance instance, String typed) {
    TargetPattern pattern = TargetPattern.parse(typed);
    if (!pattern.hasShortName()) {
      return typed;
    }
    List<String> names = instance.targets(typed).stream().map(TargetStats::name).toList();
    return names.size() == 1 ? names.get(0) : typed;
  }

  /**
   * Reads a target by its name, with the steps that began after the given time.
   *
   * @param further targets that it reaches through those that it calls. Their faults and their
   *     breakers' transitions explain its figures, as those of its own dependencies do
   */
  public static Detail of(Instance instance, String typed, long after, List<String> further) {
    // The page asks next for the steps since about this time, so it must not be later than the
    // history.
    long now = System.currentTimeMillis();
    History history = instance.history(typed, after);
    String name = fullName(instance, typed);
    InstanceSnapshot reading = InstanceSnapshot.of(instance, name);
    TargetStats target =
        reading.targets().stream()
            .filter(found -> found.name().equals(name))
            .findFirst()
            .orElseThrow(() -> new NotFoundException("there is no target " + Names.quote(name)));
    Histograms histograms = Histograms.read(instance, name);
    List<String> called =
        Stream.concat(target.dependencies().stream(), further.stream()).distinct().toList();
    List<Event> events =
        instance.events(0).stream().filter(event -> concerns(event, target, called)).toList();
    return new Detail(
        now,
        target,
        history.fine().stream().map(Point::of).toList(),
        history.seconds().stream().map(Point::of).toList(),
        bands(target, called, reading.faults(), instance.endedFaults()),
        Spread.of(histograms.ok()),
        Spread.of(histograms.failed()),
        Spread.of(histograms.fallback()),
        instance.settings(name).stream().filter(setting -> setting.target().equals(name)).toList(),
        events.subList(Math.max(0, events.size() - MAX_EVENTS), events.size()),
        Why.explain(reading, instance).stream()
            .filter(insight -> name.equals(insight.target()))
            .toList());
  }

  /**
   * A fault on a dependency is drawn on its callers too, since it is what explains their figures.
   */
  private static List<Band> bands(
      TargetStats target, List<String> called, List<Fault> inForce, List<Fault> ended) {
    Map<String, Band> bands = new LinkedHashMap<>();
    Stream.concat(ended.stream(), inForce.stream())
        .forEach(
            fault -> {
              FaultSpec spec = fault.spec();
              TargetPattern pattern = TargetPattern.parse(spec.target());
              boolean direct =
                  pattern.matches(target.signature(), target.addresses())
                      || fault.matched().contains(target.name());
              if (direct
                  || called.stream()
                      .anyMatch(name -> pattern.matches(name) || fault.matched().contains(name))) {
                String effect = direct ? spec.effect() : spec.effect() + " on " + spec.target();
                bands.put(
                    fault.id(),
                    new Band(fault.id(), effect, spec.note(), fault.startedAt(), fault.endedAt()));
              }
            });
    return List.copyOf(bands.values());
  }

  private static boolean concerns(Event event, TargetStats target, List<String> called) {
    String subject = event.target();
    boolean explainsCallers =
        switch (event.type()) {
          case FAULT_ADDED, FAULT_ENDED, BREAKER_OPENED, BREAKER_HALF_OPENED, BREAKER_CLOSED ->
              true;
          default -> false;
        };
    if (subject == null) {
      return event.type() == Event.Type.STOP_ALL;
    }
    try {
      TargetPattern pattern = TargetPattern.parse(subject);
      return subject.equals(target.name())
          || pattern.matches(target.signature())
          || (explainsCallers && called.stream().anyMatch(pattern::matches));
    } catch (IllegalArgumentException notAPattern) {
      return false;
    }
  }
}
