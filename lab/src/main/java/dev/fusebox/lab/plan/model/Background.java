package dev.fusebox.lab.plan.model;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the running background jobs take together: their sum, or the largest if they take turns.
 *
 * @param recovery how long until the last is done, if each says how long it takes
 */
public record Background(Figure app, Figure database, @Nullable Figure recovery) {
  static Background of(Plan plan) {
    List<Plan.Job> jobs = plan.runningJobs();
    boolean inTurn = plan.failure().jobsOneAtATime();
    List<Figure> times = jobs.stream().flatMap(job -> Stream.ofNullable(job.takes())).toList();
    return new Background(
        combined(jobs.stream().map(Plan.Job::app).filter(rate -> !rate.isZero()).toList(), inTurn),
        combined(
            jobs.stream().map(Plan.Job::database).filter(rate -> !rate.isZero()).toList(), inTurn),
        jobs.isEmpty() || times.size() < jobs.size() ? null : combined(times, !inTurn));
  }

  private static Figure combined(List<Figure> figures, boolean largestOnly) {
    if (!largestOnly || figures.size() < 2) {
      return figures.stream().reduce(Figure::plus).orElse(Figure.NO_RATE).result();
    }
    Figure largest = Collections.max(figures);
    String all = figures.stream().map(Figure::toString).collect(Collectors.joining(", "));
    return new Figure(largest.value(), largest.unit(), "the largest of " + all, Figure.Form.VALUE);
  }
}
