package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Status;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.load.Load;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Runs a drill's script and works out its verdict. Whatever goes wrong, the leases are ended. A
 * drill that changed nothing, saw no traffic or judged nothing never passes.
 */
public final class DrillRunner {
  private final Script script;
  private final Findings findings;
  private volatile boolean cancelled;

  /** Prepares to play the script, and to tell of its progress a line at a time. */
  public DrillRunner(Script script, Consumer<String> progress) {
    this.script = script;
    this.findings = new Findings(progress);
  }

  /** Ends the drill within a moment, from any thread. */
  public void cancel() {
    cancelled = true;
  }

  /** Blocks until the drill has ended. */
  public DrillResult play(Instance instance, Load load, Time time) {
    String startedAt = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    long began = time.now();
    List<PhaseRecord> records = List.of();
    Set<String> watched = Set.of();
    String obstacle = null;
    try (PhaseRunner stage =
        new PhaseRunner(script.name(), instance, load, time, findings, () -> cancelled)) {
      records = stage.records();
      watched = stage.watched();
      script.play(stage);
      requireProof(stage);
    } catch (CouldNotRun e) {
      obstacle = e.getMessage();
    } catch (IllegalArgumentException
        | ForbiddenException
        | NotFoundException
        | UnreachableException
        | PartialChangeException e) {
      obstacle = "The agent did not do as asked: " + e.getMessage();
      obstacle += obstacle.endsWith("?") ? "" : ".";
    }
    records = reported(records);
    Verdict verdict =
        obstacle != null
            ? Verdict.COULD_NOT_RUN
            : having(Status.FAILED).isEmpty() ? Verdict.PASSED : Verdict.FAILED;
    return new DrillResult(
        DrillResult.VERSION,
        script.kind(),
        script.name(),
        verdict,
        obstacle != null ? obstacle : conclusion(),
        startedAt,
        (time.now() - began) / 1e9,
        List.copyOf(findings.scenario),
        List.copyOf(findings.criteria),
        List.copyOf(findings.measurements),
        Summaries.phases(records, watched),
        Summaries.timeline(records, watched),
        findings.knee);
  }

  private void requireProof(PhaseRunner stage) {
    Map<Condition, Leases.Effect> effects = stage.finish();
    List<PhaseRecord> records = reported(stage.records());
    if (!records.isEmpty() && records.stream().noneMatch(DrillRunner::sawTraffic)) {
      PhaseRecord last = records.get(records.size() - 1);
      throw new CouldNotRun(
          last.rate() > 0
              ? "The drill saw no traffic: its requests ended in "
                  + last.tally().endings()
                  + ". Check the URL."
              : "The drill saw no traffic. Start the load before the drill.");
    }
    effects.forEach(
        (condition, effect) -> {
          if (!effect.matched()) {
            throw new CouldNotRun(
                "Nothing matched the "
                    + condition.describe()
                    + ". Check the name with fusebox status.");
          }
        });
    List<Condition> faults =
        effects.keySet().stream().filter(Condition.Injected.class::isInstance).toList();
    List<Condition> idle =
        faults.stream()
            .filter(fault -> Objects.requireNonNull(effects.get(fault)).hits() == 0)
            .toList();
    // One of several faults may rightly hit nothing: a guard kept the calls away from it.
    if (!idle.isEmpty() && idle.size() == faults.size()) {
      throw new CouldNotRun(
          "The drill injected nothing: no call met the "
              + idle.get(0).describe()
              + ". Check that the requests reach that target.");
    }
    if (having(Status.PASSED).isEmpty() && having(Status.FAILED).isEmpty()) {
      throw new CouldNotRun("The drill judged nothing: every criterion was skipped.");
    }
  }

  private static List<PhaseRecord> reported(List<PhaseRecord> records) {
    return records.stream().filter(record -> record.phase.reported).toList();
  }

  private static boolean sawTraffic(PhaseRecord record) {
    return record.rate() > 0
        ? record.tally().count(ClientOutcome.NORMAL, ClientOutcome.DEGRADED) > 0
            || (record.tally().count() > record.tally().count(ClientOutcome.UNANSWERED)
                && !record.whole().called().isEmpty())
        : !record.whole().called().isEmpty();
  }

  private String conclusion() {
    List<Criterion> failed = having(Status.FAILED);
    int warnings = having(Status.WARNING).size();
    int judged = findings.criteria.size() - having(Status.SKIPPED).size();
    String counted =
        failed.isEmpty()
            ? (judged - warnings)
                + " of "
                + judged
                + " criteria held"
                + (warnings == 0 ? "." : ", with " + Amounts.count(warnings, "warning") + ".")
            : failed.size() + " of " + judged + " criteria failed. " + failed.get(0).cause();
    return (counted + " " + findings.summary).strip();
  }

  private List<Criterion> having(Status status) {
    return findings.criteria.stream().filter(criterion -> criterion.status() == status).toList();
  }
}
