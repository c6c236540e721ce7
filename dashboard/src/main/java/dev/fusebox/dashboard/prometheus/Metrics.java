package dev.fusebox.dashboard.prometheus;

import dev.fusebox.control.Instance;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.metrics.AgentMetrics;
import dev.fusebox.control.metrics.Labels;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/**
 * One scrape. A fleet's members are labelled, not added up: a sum would fall when one of them
 * restarted, and Prometheus would take that for a reset of them all.
 */
public final class Metrics {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final MetricFamilies families = new MetricFamilies();

  /** Reads the instance now. */
  public Metrics(Instance instance) {
    if (instance instanceof Fleet fleet) {
      addFleet(fleet);
    } else {
      AgentMetrics.of(instance).report(families, Labels.EMPTY);
    }
  }

  /** Writes the text format. */
  public void write(OutputStream out) throws IOException {
    PrometheusTextFormatWriter.create()
        .write(out, families.snapshots(), EscapingScheme.UNDERSCORE_ESCAPING);
  }

  private void addFleet(Fleet fleet) {
    Map<String, AgentMetrics> answers;
    try {
      answers = fleet.ask(AgentMetrics::of);
    } catch (UnreachableException noneAnswered) {
      answers = Map.of();
    }
    answers.forEach((member, figures) -> figures.report(families, Labels.of("member", member)));
    for (String member : fleet.members().keySet()) {
      families.gauge(
          "member_up",
          "Whether a member of the fleet answered.",
          Labels.of("member", member),
          answers.containsKey(member) ? 1 : 0);
    }
  }
}
