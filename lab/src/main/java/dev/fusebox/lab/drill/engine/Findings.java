package dev.fusebox.lab.drill.engine;

import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Status;
import dev.fusebox.lab.drill.result.Knee;
import dev.fusebox.lab.drill.result.Measurement;
import dev.fusebox.lab.report.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Collects a drill's findings, and reports each as a line of progress when it is made. */
public final class Findings {
  final List<String> scenario = new ArrayList<>();
  final List<Criterion> criteria = new ArrayList<>();
  final List<Measurement> measurements = new ArrayList<>();
  String summary = "";
  @Nullable Knee knee;

  private final Consumer<String> progress;
  private UnaryOperator<Criterion> policy = UnaryOperator.identity();

  Findings(Consumer<String> progress) {
    this.progress = line -> progress.accept(PlainText.line(line));
  }

  /** Leaves these criteria out of the verdict; if strict, warnings fail. */
  public void adjust(Set<String> skipped, boolean strict) {
    policy =
        criterion -> {
          if (skipped.contains(criterion.id())) {
            return new Criterion.Claim(criterion.id(), criterion.text())
                .skip("on request; " + criterion.measured());
          }
          return strict && criterion.status() == Status.WARNING
              ? criterion.as(Status.FAILED)
              : criterion;
        };
  }

  /** Adds a sentence to the scenario. */
  public void describe(String sentence) {
    scenario.add(sentence);
    progress.accept(sentence);
  }

  /** Adds a criterion, and says whether it holds, whatever the user chose to skip. */
  public boolean add(Criterion found) {
    Criterion criterion = policy.apply(found);
    criteria.add(criterion);
    progress.accept(
        String.format(
            "  %-7s %s: %s",
            criterion.status().word().toUpperCase(Locale.ROOT),
            criterion.text(),
            criterion.measured()));
    return found.status() != Status.FAILED;
  }

  /** Whether a criterion that counts has failed. */
  public boolean hasFailure() {
    return criteria.stream().anyMatch(criterion -> criterion.status() == Status.FAILED);
  }

  public void measure(String id, String label, double value, String unit) {
    measurements.add(new Measurement(id, label, value, unit));
  }

  /** Sets the sentence that the conclusion ends with. */
  public void conclude(String sentence) {
    summary = sentence;
  }

  public void knee(Knee found) {
    knee = found;
  }

  void begin(DrillPhase phase) {
    StringJoiner line = new StringJoiner("; ", phase.name + ": ", "");
    line.add(phase.rate > 0 ? Amounts.rate(phase.rate) : "watching");
    phase.conditions.forEach(condition -> line.add(condition.describe()));
    progress.accept(line.toString());
  }

  void report(PhaseRecord record) {
    StringJoiner line =
        new StringJoiner(", ", String.format(Locale.ROOT, "  %4d s  ", (int) record.seconds()), "");
    Tally tally = record.tally();
    tally.counts().forEach((kind, count) -> line.add(count + " " + kind));
    if (tally.count() > 0) {
      line.add("p99 " + Amounts.nanos((double) tally.latency().getValueAtPercentile(99)));
    }
    if (tally.pending() > Math.max(1, record.rate() / 4)) {
      line.add(tally.pending() + " waiting");
    }
    Span span = record.steady();
    for (String name : span.last().names("*")) {
      if (record.rate() == 0) {
        line.add(name + " " + Amounts.count(span.counts(name).calls(), "call"));
      }
      if (!span.last().isClosed(name)) {
        line.add("breaker open on " + name);
      }
    }
    progress.accept(line.toString());
  }
}
