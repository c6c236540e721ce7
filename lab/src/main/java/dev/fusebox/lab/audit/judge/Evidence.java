package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TracedCall;
import dev.fusebox.control.text.Durations;
import dev.fusebox.lab.audit.input.AuditRequest;
import dev.fusebox.lab.audit.result.Finding;
import dev.fusebox.lab.audit.result.FindingKind;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.report.PlainText;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Turns a symptom into a finding, with what its reader needs to see it and to mend it. */
public final class Evidence {
  private static final int MAX_SPANS = 12;
  private static final int SPANS_BEFORE_FAULT = 4;
  private static final long SHORTEST_TIMEOUT_MILLIS = 1_000;
  private static final int TIMEOUT_MARGIN = 4;

  private final AuditRequest request;
  private final Duration patience;
  private final Map<String, Double> slowest;

  /**
   * Prepares for one request's findings.
   *
   * @param slowest each dependency's p99 in milliseconds, for all traffic before the audit
   */
  public Evidence(AuditRequest request, Duration patience, Map<String, Double> slowest) {
    this.request = request;
    this.patience = patience;
    this.slowest = slowest;
  }

  public Finding finding(Symptom symptom, Observation seen) {
    TracedCall call = symptom.call();
    Duration timeout = timeout(symptom, seen);
    String fix = symptom.kind().fix();
    if (timeout != null) {
      fix +=
          " With no change of code: fusebox set %s timeout=%s"
              .formatted(PlainText.shellWord(call.target()), Durations.format(timeout));
    }
    return new Finding(
        symptom.kind(),
        request.name(),
        call.target(),
        CallPoint.operation(call),
        seen.intro() + ", " + symptom.seen() + ".",
        call.lines(),
        timeline(seen.broken(), symptom.kind() == FindingKind.NO_DEADLINE),
        reproduce(seen),
        fix,
        timeout);
  }

  /** Null if no timeout is both well above the dependency's latency and short enough to help. */
  private @Nullable Duration timeout(Symptom symptom, Observation seen) {
    String target = symptom.call().target();
    if (!TargetKind.of(target).hasGate()) {
      return null;
    }
    double usual =
        seen.baseline().runs().stream()
            .flatMapToDouble(
                run ->
                    run.calls().stream()
                        .filter(call -> call.target().equals(target))
                        .mapToDouble(call -> millisWithBody(call, run)))
            .reduce(slowest.getOrDefault(target, 0.0), Math::max);
    double least = usual * TIMEOUT_MARGIN;
    double millis;
    if (symptom.kind() == FindingKind.NO_TIMEOUT || symptom.kind() == FindingKind.NO_DEADLINE) {
      millis = Math.min(Math.max(SHORTEST_TIMEOUT_MILLIS, least), patience.toMillis() * 0.8);
    } else if (symptom.kind() == FindingKind.WORK_OUTLIVES) {
      // The request gives up after this long in any case.
      millis = seen.broken().millis();
    } else {
      return null;
    }
    return millis < usual * 1.5 ? null : Duration.ofMillis((long) Math.ceil(millis / 100) * 100);
  }

  /**
   * An HTTP call may be recorded at its reply's head, but a timeout covers the body too. That has
   * been read by the time of the next call, or of the answer.
   */
  private static double millisWithBody(TracedCall call, Run run) {
    if (!TargetKind.of(call.target()).has(TargetKind.Trait.REPLY_BODY)) {
      return call.millis();
    }
    double next =
        run.calls().stream()
            .mapToDouble(TracedCall::startedAt)
            .filter(start -> start > call.endedAt())
            .reduce(run.calls().get(0).startedAt() + run.millis(), Math::min);
    return Math.max(call.millis(), next - call.startedAt());
  }

  private static List<Finding.Span> timeline(Run run, boolean stillDripping) {
    List<TracedCall> calls = run.calls();
    int firstHit = calls.indexOf(run.hits().get(0));
    return calls.stream()
        .skip(Math.max(0, firstHit - SPANS_BEFORE_FAULT))
        .limit(MAX_SPANS)
        .map(
            call ->
                new Finding.Span(
                    CallPoint.describe(call),
                    call.startedAt() - calls.get(0).startedAt(),
                    stillDripping && call.hit() ? millisWithBody(call, run) : call.millis(),
                    stillDripping && call.hit() ? "still reading" : result(call),
                    call.hit()))
        .toList();
  }

  private static String result(TracedCall call) {
    Outcome outcome = call.outcome();
    if (outcome == null) {
      return "still waiting";
    }
    return call.status() != 0
        ? Integer.toString(call.status())
        : outcome.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private String reproduce(Observation seen) {
    TracedCall hit = seen.hit();
    List<TracedCall> calls = seen.broken().calls();
    long earlier =
        calls.subList(0, calls.indexOf(hit)).stream()
            .filter(call -> call.target().equals(hit.target()) && call.verb().equals(hit.verb()))
            .count();
    StringJoiner fault =
        new StringJoiner(" ")
            .add("fusebox fault add")
            .add(PlainText.shellWord(hit.target()))
            .add(seen.experiment().flags());
    if (!hit.verb().isEmpty()) {
      TargetKind kind = TargetKind.of(hit.target());
      fault
          .add(
              kind.has(TargetKind.Trait.SQL_VERB)
                  ? "--verb"
                  : kind.has(TargetKind.Trait.COMMAND) ? "--command" : "--method")
          .add(PlainText.shellWord(hit.verb()));
    }
    if (earlier > 0 || !seen.experiment().isOutage()) {
      fault.add("--nth " + (earlier + 1));
    }
    LoadRequest sent = request.request();
    String url = request.shown().substring(sent.method().length() + 1).split(", ", 2)[0];
    boolean whole = sent.headers().isEmpty() && sent.body() == null && sent.urls().contains(url);
    return fault.add("--when-header X-Tester=me --for 1m")
        + "\ncurl -i"
        + (sent.method().equals("GET") ? "" : " -X " + sent.method())
        + " -H 'X-Tester: me' "
        + PlainText.shellWord(url)
        + (whole ? "" : "  # add the request's own query, headers and body");
  }
}
