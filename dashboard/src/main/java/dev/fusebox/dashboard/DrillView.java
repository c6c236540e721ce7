package dev.fusebox.dashboard;

import dev.fusebox.control.TesterHeader;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.DrillResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A drill's progress or result, as the API gives it. The request is left out: it may hold secrets.
 *
 * @param state {@code RUNNING}, or the name of a {@link DrillResult.Verdict}
 * @param tester whose drill it is, if its starter said so
 */
record DrillView(
    String id,
    String kind,
    @Nullable String target,
    long startedAt,
    String state,
    List<String> progress,
    List<Finding> criteria,
    @Nullable String conclusion,
    boolean hasReport,
    boolean cancelled,
    @Nullable TesterHeader tester) {

  /** A criterion that was judged. One that only warns has passed, and has a cause. */
  record Finding(
      String name,
      boolean passed,
      String measured,
      @Nullable String cause,
      @Nullable String check) {
    static List<Finding> of(DrillResult result) {
      return result.criteria().stream()
          .filter(criterion -> criterion.status() != Criterion.Status.SKIPPED)
          .map(
              criterion ->
                  new Finding(
                      criterion.text(),
                      criterion.status() != Criterion.Status.FAILED,
                      criterion.measured(),
                      criterion.cause(),
                      criterion.check()))
          .toList();
    }
  }
}
