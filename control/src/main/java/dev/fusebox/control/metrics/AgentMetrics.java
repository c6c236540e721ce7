package dev.fusebox.control.metrics;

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
import dev.fusebox.control.text.Rate;
import java.util.List;

/**
 * One reading of an agent, and the list of the metrics that are made of it. The agent's own
 * Prometheus endpoint and the application's Micrometer registries both report from here.
 */
public record AgentMetrics(
    Status status,
    List<TargetStats> targets,
    List<Histograms> histograms,
    List<Fault> faults,
    Switches switches) {
  public static AgentMetrics of(Instance agent) {
    return of(agent, agent.histograms("*"));
  }

  /** A cheaper reading, which reports no histograms. */
  public static AgentMetrics withoutHistograms(Instance agent) {
    return of(agent, List.of());
  }

  private static AgentMetrics of(Instance agent, List<Histograms> histograms) {
    return new AgentMetrics(
        agent.status(), agent.targets(), histograms, agent.faults(), agent.switches());
  }

  /** Reports every metric, each with these labels before its own. */
  public void report(MetricSink sink, Labels labels) {
    sink.gauge("build_info", "The agent's version.", labels.add("version", status.version()), 1);
    sink.gauge(
        "problems",
        "Unusable annotations, config errors and failed hooks.",
        labels,
        status.problems().size());
    sink.gauge("faults_active", "Injected faults in force.", labels, faults.size());
    sink.state(
        "redis_mode", "How shared limits are enforced.", labels, "mode", status.redis().mode());
    Switches.Shedding shedding = switches.shedding();
    sink.gauge(
        "shedding_ratio",
        "The share of calls shed at or below the chosen level.",
        labels,
        shedding == null ? 0 : shedding.percent() / 100.0);
    for (Switches.Feature feature : switches.features()) {
      sink.gauge(
          "feature_enabled",
          "Whether a switchable feature is on.",
          labels.add("feature", feature.name()),
          feature.on() ? 1 : 0);
    }
    for (TargetStats target : targets) {
      addCounts(sink, target, labels.add("target", target.name()));
      addGuards(sink, target, labels.add("target", target.name()));
    }
    for (Histograms latencies : histograms) {
      addLatencies(sink, latencies, labels.add("target", latencies.target()));
    }
  }

  private static void addCounts(MetricSink sink, TargetStats target, Labels labels) {
    boolean method = target.kind() == TargetKind.METHOD;
    boolean foreign = target.kind().has(TargetKind.Trait.FOREIGN);
    for (Outcome outcome : Outcome.values()) {
      long count = target.outcomes().get(outcome);
      if (method || foreign || !outcome.isRefusal() || count > 0) {
        sink.counter("calls", "Calls by outcome.", labels.add("outcome", outcome.key()), count);
      }
    }
    sink.counter(
        "attempts", "Calls that were not refused, plus retries.", labels, target.attempts());
    sink.counter(
        "sent", "Attempts that reached the method's body or the wire.", labels, target.sent());
    sink.counter("injected", "Attempts that a fault hit.", labels, target.injected());
    if (method || foreign || target.retries() > 0) {
      sink.counter("retries", "Attempts after the first.", labels, target.retries());
    }
    if (method || target.fallbacks() > 0 || target.wouldRefuse() > 0) {
      sink.counter(
          "fallbacks",
          "Calls answered by a fallback or a stale value.",
          labels,
          target.fallbacks());
      sink.counter("stale", "Calls answered by a stale value.", labels, target.stale());
      sink.counter(
          "would_refuse",
          "Refusals that observe-only mode held back.",
          labels,
          target.wouldRefuse());
    }
  }

  private static void addGuards(MetricSink sink, TargetStats target, Labels labels) {
    BreakerStats breaker = target.breaker();
    if (breaker != null) {
      sink.state("breaker_state", "The circuit breaker's state.", labels, "state", breaker.state());
      BreakerStats.Keys keys = breaker.keys();
      if (keys != null) {
        sink.gauge("breaker_keys", "Keys that have a breaker.", labels, (double) keys.count());
        sink.gauge(
            "breaker_keys_open",
            "Keys whose breaker is open or half-open.",
            labels,
            (double) keys.notClosed());
        sink.counter(
            "breaker_overflows",
            "Calls whose key did not fit in the table.",
            labels,
            keys.overflowed());
      }
    }
    BulkheadStats bulkhead = target.bulkhead();
    if (bulkhead != null) {
      sink.gauge("bulkhead_slots", "The bulkhead's size.", labels, bulkhead.size());
      sink.gauge("bulkhead_slots_used", "The bulkhead's slots in use.", labels, bulkhead.inUse());
      sink.gauge("bulkhead_waiting", "Calls waiting for a slot.", labels, bulkhead.waiting());
      if (bulkhead.adaptive() != null) {
        addAdaptiveLimit(sink, bulkhead.adaptive(), labels);
      }
    }
    for (int i = 0; i < target.limiters().size(); i++) {
      LimiterStats limiter = target.limiters().get(i);
      Labels numbered = labels.add("limiter", String.valueOf(i + 1));
      sink.gauge(
          "limiter_permits_per_second",
          "The limit.",
          numbered,
          Rate.parse(limiter.rate()).perSecond());
      if (limiter.per() != null) {
        sink.gauge(
            "limiter_keys", "Keys in the limiter's table.", numbered, (double) limiter.keys());
        sink.counter(
            "limiter_overflows",
            "Calls whose key did not fit in the table.",
            numbered,
            limiter.overflowed());
      }
    }
  }

  private static void addLatencies(MetricSink sink, Histograms histograms, Labels labels) {
    String help = "How long calls took, refusals left out.";
    sink.histogram("call_duration_seconds", help, labels.add("result", "ok"), histograms.ok());
    if (!histograms.failed().isEmpty()) {
      sink.histogram(
          "call_duration_seconds", help, labels.add("result", "failed"), histograms.failed());
    }
    if (!histograms.fallback().isEmpty()) {
      sink.histogram(
          "fallback_duration_seconds", "How long fallbacks took.", labels, histograms.fallback());
    }
  }

  private static void addAdaptiveLimit(
      MetricSink sink, BulkheadStats.Adaptive limit, Labels labels) {
    sink.gauge(
        "bulkhead_ceiling", "The most slots of an adaptive bulkhead.", labels, limit.ceiling());
    sink.state("bulkhead_reason", "Why its size last moved.", labels, "reason", limit.reason());
    Double baseline = limit.baseline();
    if (baseline != null) {
      sink.gauge(
          "bulkhead_baseline_seconds",
          "The mean latency of calls that do not queue.",
          labels,
          baseline / 1e3);
    }
  }
}
