package dev.fusebox.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Status;
import dev.fusebox.lab.report.PlainText;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.jspecify.annotations.Nullable;

/**
 * One target's latencies as an HdrHistogram log. HdrHistogram's tools add up the lines that have no
 * tag unless they are told otherwise, so the only such line is the exact histogram of all calls.
 */
public final class HistogramLog {
  private final ByteArrayOutputStream text = new ByteArrayOutputStream();
  private final HistogramLogWriter writer =
      new HistogramLogWriter(new PrintStream(text, true, UTF_8));

  private HistogramLog() {}

  /** The log of the target that has this exact name. */
  public static String of(Instance instance, String target) {
    List<History.Step> seconds = instance.history(target, 0).seconds();
    Histograms totals = Histograms.read(instance, target);
    // Readers skip a line that begins before the log does, as the agent's first second may.
    long start =
        seconds.stream()
            .mapToLong(History.Step::time)
            .reduce(startOf(instance.status()), Math::min);
    long end = Math.max(start, System.currentTimeMillis());
    HistogramLog log = new HistogramLog();
    log.header(target, start);
    log.line(null, start, end, totals.all());
    log.line("ok", start, end, totals.ok());
    log.line("failed", start, end, totals.failed());
    log.line("fallback", start, end, totals.fallback());
    for (History.Step step : seconds) {
      log.line("seconds", step.time(), step.time() + History.SECOND_MILLIS, step.latency());
    }
    return log.text.toString(UTF_8);
  }

  /** When counting began: for a fleet, when its oldest member that answers started. */
  private static long startOf(Status status) {
    return status.members().stream()
        .filter(member -> member.error() == null)
        .map(Status.Member::status)
        .filter(Objects::nonNull)
        .mapToLong(HistogramLog::startOf)
        .min()
        .orElse(status.startedAt());
  }

  private void header(String target, long start) {
    writer.outputLogFormatVersion();
    writer.outputComment("Latencies of " + PlainText.line(target) + ", in nanoseconds.");
    writer.outputComment(
        "No tag: all calls since the start. Tags ok, failed and fallback: the same time, by result.");
    writer.outputComment(
        "Tag seconds: each second, with latencies rounded up to the next of 16 percentiles.");
    writer.outputStartTime(start);
    writer.outputBaseTime(start);
    writer.setBaseTime(start);
    writer.outputLegend();
  }

  private void line(@Nullable String tag, long start, long end, EncodedHistogram latencies) {
    Histogram histogram = latencies.decode();
    histogram.setTag(tag);
    histogram.setStartTimeStamp(start);
    histogram.setEndTimeStamp(end);
    writer.outputIntervalHistogram(histogram);
  }
}
