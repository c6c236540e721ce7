package dev.fusebox.lab.audit;

import dev.fusebox.lab.audit.input.AuditRequest;
import dev.fusebox.lab.audit.judge.CallPoint;
import dev.fusebox.lab.audit.judge.Observation;
import dev.fusebox.lab.audit.judge.Run;
import dev.fusebox.lab.audit.judge.Symptom;
import dev.fusebox.lab.audit.result.AuditResult;
import dev.fusebox.lab.audit.result.AuditResult.Role;
import dev.fusebox.lab.audit.result.AuditResult.Trial;
import dev.fusebox.lab.audit.result.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the audit has learnt of one request. Any thread may use it. */
final class Ledger {
  /** How often a request that writes may be sent. */
  static final int MAX_WRITES = 300;

  /** Ends the audit of one request. Its reason is in the ledger already. */
  static final class GivenUp extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final class Cell {
    final List<Trial> trials = new ArrayList<>();
    int calls;
    Role role = Role.UNKNOWN;
  }

  final AuditRequest request;
  private final Consumer<String> progress;
  private final Map<String, Cell> cells = new LinkedHashMap<>();
  private final Map<String, Finding> findings = new TreeMap<>();
  private final Set<String> notJudged = new LinkedHashSet<>();
  private @Nullable String problem;
  private boolean givenUp;
  private int timesSent;

  Ledger(AuditRequest request, Consumer<String> progress) {
    this.request = request;
    this.progress = progress;
  }

  /** Counts a sending that is about to happen, and returns how many came before it. */
  synchronized int countSending() {
    if (givenUp) {
      throw new GivenUp();
    }
    if (request.writes() && timesSent == MAX_WRITES) {
      throw giveUp(
          "It has been sent " + MAX_WRITES + " times, so its other experiments were left out.");
    }
    return timesSent++;
  }

  /** Notes that the request cannot be audited at all. Throw the result. */
  synchronized GivenUp cannotAudit(String why) {
    problem = why;
    givenUp = true;
    progress.accept(request.name() + ": " + why);
    return new GivenUp();
  }

  /** Notes why the request's remaining experiments are left out. Throw the result. */
  synchronized GivenUp giveUp(String why) {
    if (!givenUp) {
      notJudged(why);
    }
    givenUp = true;
    return new GivenUp();
  }

  synchronized boolean isGivenUp() {
    return givenUp;
  }

  synchronized void notJudged(String why) {
    notJudged.add(why);
  }

  synchronized void called(String dependency) {
    cell(dependency).calls++;
  }

  /** Notes the role of one call. A dependency has the weightiest role of its calls. */
  synchronized void role(String dependency, Role role) {
    Cell cell = cell(dependency);
    cell.role = role.compareTo(cell.role) < 0 ? role : cell.role;
  }

  synchronized void observed(Observation seen) {
    Run run = seen.broken();
    String dependency = seen.point().call().target();
    boolean degraded =
        !run.failed() && (run.isMarkedDegraded() || !seen.baseline().hasAnswerOf(run));
    cell(dependency)
        .trials
        .add(
            new Trial(
                seen.experiment().id(),
                CallPoint.operation(seen.hit()),
                run.status(),
                degraded,
                run.millis()));
    // An endless retry succeeds in the end, when the fault has had enough.
    boolean outlasted =
        run.count(seen.point().signature()) >= seen.point().nth(seen.before()) + run.hits().size();
    if (seen.experiment().isOutage()) {
      role(dependency, run.failed() || outlasted ? Role.REQUIRED : Role.OPTIONAL);
    }
  }

  private Cell cell(String dependency) {
    return cells.computeIfAbsent(dependency, unused -> new Cell());
  }

  /** Whether there is a finding with this {@link Symptom#key}. */
  synchronized boolean has(String key) {
    return findings.containsKey(key);
  }

  synchronized void found(Finding finding) {
    if (findings.putIfAbsent(Symptom.key(finding.id(), finding.dependency()), finding) == null) {
      progress.accept(
          "Found " + finding.id().id() + " in " + request.name() + ", on " + finding.dependency());
    }
  }

  synchronized List<Finding> findings() {
    return List.copyOf(findings.values());
  }

  synchronized AuditResult.Request row() {
    List<AuditResult.Dependency> dependencies = new ArrayList<>();
    cells.forEach(
        (name, cell) ->
            dependencies.add(
                new AuditResult.Dependency(name, cell.calls, cell.role, List.copyOf(cell.trials))));
    return new AuditResult.Request(
        request.name(), request.shown(), problem, timesSent, dependencies, List.copyOf(notJudged));
  }
}
