package dev.fusebox.dashboard.prometheus;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.Fault;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.Instance;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.text.Rate;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * One scrape. A fleet's members are labelled, not added up: a sum would fall when one of them
 * restarted, and Prometheus would take that for a reset of them all.
 */
public final class Metrics {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final MetricFamilies families = new MetricFamilies();

  private record Figures(
      Status status,
      List<TargetStats> targets,
      List<Histograms> histograms,
      List<Fault> faults,
      Switches switches) {
    static Figures of(Instance agent) {
      return new Figures(
          agent.status(), agent.targets(), agent.histograms("*"), agent.faults(), agent.switches());
    }
  }

  /** Reads the instance now. */
  public Metrics(Instance instance) {
    if (instance instanceof Fleet fleet) {
      addFleet(fleet);
    } else {
      add(Figures.of(instance), Labels.EMPTY);
    }
  }

  /** Writes the text format. */
  public void write(OutputStream out) throws IOException {
    PrometheusTextFormatWriter.create()
        .write(out, families.snapshots(), EscapingScheme.UNDERSCORE_ESCAPING);
  }

  private void addFleet(Fleet fleet) {
    Map<String, Figures> answers;
    try {
      answers = fleet.ask(Figures::of);
    } catch (UnreachableException noneAnswered) {
      answers = Map.of();
    }
    answers.forEach((member, figures) -> add(figures, Labels.of("member", member)));
    for (String member : fleet.members().keySet()) {
      families.gauge(
          "member_up",
          "Whether a member of the fleet answered.",
          Labels.of("member", member),
          answers.containsKey(member) ? 1 : 0);
    }
  }

  private void add(Figures figures, Labels labels) {
    Status status = figures.status();
    families.gauge(
        "build_info", "The agent's version.", labels.add("version", status.version()), 1);
    families.gauge(
        "problems",
        "Unusable annotations, config errors and failed hooks.",
        labels,
        status.problems().size());
    families.gauge("faults_active", "Injected faults in force.", labels, figures.faults().size());
    families.state(
        "redis_mode", "How shared limits are enforced.", labels, "mode", status.redis().mode());
    Switches.Shedding shedding = figures.switches().shedding();
    families.gauge(
        "shedding_ratio",
        "The share of calls shed at or below the chosen level.",
        labels,
        shedding == null ? 0 : shedding.percent() / 100.0);
    for (Switches.Feature feature : figures.switches().features()) {
      families.gauge(
          "feature_enabled",
          "Whether a switchable feature is on.",
          labels.add("feature", feature.name()),
          feature.on() ? 1 : 0);
    }
    for (TargetStats target : figures.targets()) {
      addCounts(target, labels.add("target", target.name()));
      addGuards(target, labels.add("target", target.name()));
    }
    for (Histograms histograms : figures.histograms()) {
      addLatencies(histograms, labels.add("target", histograms.target()));
    }
  }

  private void addCounts(TargetStats target, Labels labels) {
    boolean method = target.kind() == TargetKind.METHOD;
    boolean foreign = target.kind().has(TargetKind.Trait.FOREIGN);
    for (Outcome outcome : Outcome.values()) {
      long count = target.outcomes().get(outcome);
      if (method || foreign || !outcome.isRefusal() || count > 0) {
        families.counter("calls", "Calls by outcome.", labels.add("outcome", outcome.key()), count);
      }
    }
    families.counter(
        "attempts", "Calls that were not refused, plus retries.", labels, target.attempts());
    families.counter(
        "sent", "Attempts that reached the method's body or the wire.", labels, target.sent());
    families.counter("injected", "Attempts that a fault hit.", labels, target.injected());
    if (method || foreign) {
      families.counter("retries", "Attempts after the first.", labels, target.retries());
    }
    if (method) {
      families.counter(
          "fallbacks",
          "Calls answered by a fallback or a stale value.",
          labels,
          target.fallbacks());
      families.counter("stale", "Calls answered by a stale value.", labels, target.stale());
      families.counter(
          "would_refuse",
          "Refusals that observe-only mode held back.",
          labels,
          target.wouldRefuse());
    }
  }

  private void addGuards(TargetStats target, Labels labels) {
    BreakerStats breaker = target.breaker();
    if (breaker != null) {
      families.state(
          "breaker_state", "The circuit breaker's state.", labels, "state", breaker.state());
    }
    BulkheadStats bulkhead = target.bulkhead();
    if (bulkhead != null) {
      families.gauge("bulkhead_slots", "The bulkhead's size.", labels, bulkhead.size());
      families.gauge(
          "bulkhead_slots_used", "The bulkhead's slots in use.", labels, bulkhead.inUse());
      families.gauge("bulkhead_waiting", "Calls waiting for a slot.", labels, bulkhead.waiting());
    }
    for (int i = 0; i < target.limiters().size(); i++) {
      LimiterStats limiter = target.limiters().get(i);
      Labels numbered = labels.add("limiter", String.valueOf(i + 1));
      families.gauge(
          "limiter_permits_per_second",
          "The limit.",
          numbered,
          Rate.parse(limiter.rate()).perSecond());
      if (limiter.per() != null) {
        families.gauge(
            "limiter_keys", "Keys in the limiter's table.", numbered, (double) limiter.keys());
        families.counter(
            "limiter_overflows",
            "Calls whose key did not fit in the table.",
            numbered,
            limiter.overflowed());
      }
    }
  }

  private void addLatencies(Histograms histograms, Labels labels) {
    String help = "How long calls took, refusals left out.";
    families.histogram("call_duration_seconds", help, labels.add("result", "ok"), histograms.ok());
    if (!histograms.failed().isEmpty()) {
      families.histogram(
          "call_duration_seconds", help, labels.add("result", "failed"), histograms.failed());
    }
    if (!histograms.fallback().isEmpty()) {
      families.histogram(
          "fallback_duration_seconds", "How long fallbacks took.", labels, histograms.fallback());
    }
  }
}
