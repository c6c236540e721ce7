package dev.fusebox.lab.audit.judge;

import static java.util.Objects.requireNonNull;

import dev.fusebox.control.TracedCall;
import dev.fusebox.lab.audit.result.FindingKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The rules for writes. Only those that the answer waits for are judged, and those of a transaction
 * count only once it has been committed.
 */
final class WriteRules {
  /** PUT, DELETE and most UPDATEs do no harm when they are repeated. */
  private static final Set<String> NOT_IDEMPOTENT = Set.of("POST", "PATCH", "INSERT", "SEND");

  private final Observation seen;
  private final Baseline baseline;
  private final Map<String, List<TracedCall>> usual;
  private final Map<String, List<TracedCall>> made;

  private WriteRules(Observation seen) {
    this.seen = seen;
    this.baseline = seen.baseline();
    this.usual = lasting(seen.before());
    this.made = lasting(seen.broken());
    usual.keySet().retainAll(baseline.awaited());
  }

  static List<Symptom> apply(Observation seen, Consumer<String> notJudged) {
    WriteRules rules = new WriteRules(seen);
    if (seen.broken().answer() == null) {
      return List.of();
    }
    return seen.experiment().isOutage() ? rules.missing() : rules.repeated(notJudged);
  }

  /** The writes of a run that took effect, by signature. */
  private Map<String, List<TracedCall>> lasting(Run run) {
    Set<Long> committed = new HashSet<>(Set.of(0L));
    for (TracedCall call : run.calls()) {
      if (call.verb().equals("COMMIT") && tookEffect(call)) {
        committed.add(call.transaction());
      }
    }
    return run.calls().stream()
        .filter(
            call ->
                call.write() != null && tookEffect(call) && committed.contains(call.transaction()))
        .collect(
            Collectors.groupingBy(TracedCall::signature, LinkedHashMap::new, Collectors.toList()));
  }

  /** A call whose reply was lost or held has been carried out. */
  private boolean tookEffect(TracedCall call) {
    return call.hit() ? call.sent() && !seen.experiment().isOutage() : call.succeeded();
  }

  private List<Symptom> repeated(Consumer<String> notJudged) {
    List<Symptom> symptoms = new ArrayList<>();
    made.forEach(
        (signature, calls) -> {
          TracedCall last = calls.get(calls.size() - 1);
          List<TracedCall.Write> writes =
              calls.stream().map(call -> requireNonNull(call.write())).toList();
          long unkeyed = writes.stream().filter(write -> write.key() == null).count();
          long keys =
              writes.stream()
                  .map(TracedCall.Write::key)
                  .filter(Objects::nonNull)
                  .distinct()
                  .count();
          if (!usual.containsKey(signature)
              || !NOT_IDEMPOTENT.contains(last.verb())
              || keys + unkeyed <= baseline.most(signature)) {
            return;
          }
          if (writes.stream().anyMatch(write -> write.content() == null)) {
            notJudged.accept(
                CallPoint.describe(last)
                    + " is sent again after a lost reply, but its body could not be searched for an"
                    + " idempotency key.");
          } else if (writes.stream().map(TracedCall.Write::content).distinct().count()
              < writes.size()) {
            // A second write with other content is no repeat: it may undo the first.
            String key = keys > 0 ? "a new idempotency key" : "no idempotency key";
            symptoms.add(
                new Symptom(
                    FindingKind.REPEATED_WRITE,
                    last,
                    CallPoint.describe(last) + " was carried out again, with " + key));
          }
        });
    return symptoms;
  }

  private List<Symptom> missing() {
    List<TracedCall> lost = new ArrayList<>();
    List<TracedCall> kept = new ArrayList<>();
    usual.forEach(
        (signature, calls) -> {
          List<TracedCall> now = made.getOrDefault(signature, List.of());
          kept.addAll(now);
          if (now.size() < calls.size()) {
            lost.add(calls.get(0));
          }
        });
    if (lost.isEmpty() || isMadeUpFor()) {
      return List.of();
    }
    Run run = seen.broken();
    if (run.failed() && !kept.isEmpty()) {
      String what =
          "%s. %s stayed, and %s was never made"
              .formatted(run.outcome(), write(kept.get(0)), write(lost.get(0)));
      return List.of(new Symptom(FindingKind.PARTIAL_WRITE, seen.hit(), what));
    }
    // A write that is skipped because a read failed, such as the filling of a cache, is not lost.
    boolean hitAWrite = seen.hit().write() != null || seen.hit().transaction() != 0;
    if (!run.failed() && hitAWrite && baseline.hasAnswerOf(run)) {
      String what =
          write(lost.get(0)) + " was never made, and " + run.outcome() + " with the usual body";
      return List.of(new Symptom(FindingKind.LOST_WRITE, seen.hit(), what));
    }
    return List.of();
  }

  /** Whether another write undid or stood in for the missing one, or a retry goes on behind. */
  private boolean isMadeUpFor() {
    boolean otherWrite =
        made.entrySet().stream()
            .anyMatch(entry -> entry.getValue().size() > baseline.most(entry.getKey()));
    return otherWrite
        || seen.broken().hits().size()
            > seen.broken().atAnswer().calls().stream().filter(TracedCall::hit).count()
        || seen.broken().hits().stream()
            .anyMatch(call -> call.afterAnswerMillis() > call.millis() + 5);
  }

  private static String write(TracedCall call) {
    return call.statement() == null ? CallPoint.describe(call) : "'" + call.statement() + "'";
  }
}
