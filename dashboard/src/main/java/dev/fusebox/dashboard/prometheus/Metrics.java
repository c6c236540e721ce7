package dev.fusebox.dashboard.prometheus;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Status;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.metrics.AgentMetrics;
import dev.fusebox.control.metrics.Labels;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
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

  /** So many members are read side by side. Only their figures are in memory uncompressed. */
  private static final int BATCH = 8;

  private static final long SPOOL_MEMORY_BYTES = 2 << 20;

  private Metrics() {}

  /** Reads the instance, and then writes the text format. */
  public static void scrape(Instance instance, OutputStream out) throws IOException {
    if (instance instanceof Fleet fleet) {
      try (Spool spool = new Spool(SPOOL_MEMORY_BYTES)) {
        read(fleet, new SpooledFamilies(spool)).write(out);
      }
    } else {
      MetricFamilies families = new MetricFamilies();
      AgentMetrics.of(instance).report(families, Labels.EMPTY);
      writeText(out, families.snapshots());
    }
  }

  static void writeText(OutputStream out, MetricSnapshots families) throws IOException {
    PrometheusTextFormatWriter.create().write(out, families, EscapingScheme.UNDERSCORE_ESCAPING);
  }

  private static SpooledFamilies read(Fleet fleet, SpooledFamilies all) throws IOException {
    // Reading all at once marks those that lag, so that no batch waits for them.
    List<String> members = fleet.status().members().stream().map(Status.Member::id).toList();
    for (int from = 0; from < members.size(); from += BATCH) {
      List<String> batch = members.subList(from, Math.min(members.size(), from + BATCH));
      Map<String, AgentMetrics> answers = ask(fleet, batch);
      for (String member : batch) {
        MetricFamilies families = new MetricFamilies();
        Labels labels = Labels.of("member", member);
        AgentMetrics figures = answers.get(member);
        if (figures != null) {
          figures.report(families, labels);
        }
        families.gauge(
            "member_up",
            "Whether a member of the fleet answered.",
            labels,
            figures == null ? 0 : 1);
        all.add(families.snapshots());
      }
    }
    return all;
  }

  private static Map<String, AgentMetrics> ask(Fleet fleet, List<String> batch) {
    try {
      return fleet
          .only(batch.stream().filter(fleet.members()::containsKey).toList())
          .ask(AgentMetrics::of);
    } catch (UnreachableException noneAnswered) {
      return Map.of();
    }
  }
}
