package dev.fusebox.lab.plan;

import dev.fusebox.control.text.Numbers;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Plan;
import dev.fusebox.lab.plan.model.Sizing;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tries each remedy alone on a plan that does not hold, then the smallest sets of them that do. */
final class Remedies {
  /** In the order in which they combine: the last two are sized for what the others leave. */
  private enum Remedy {
    WARM_CACHES,
    JOBS_IN_TURN,
    PAUSE_JOBS,
    SHED,
    ADD_INSTANCES
  }

  private record Step(String name, List<String> changes, String cost) {}

  private Remedies() {}

  static List<Alternative> of(Draft draft) {
    if (draft.assess().holds()) {
      return List.of();
    }
    List<Alternative> ways = new ArrayList<>();
    List<Integer> holding = new ArrayList<>();
    List<Integer> sets =
        IntStream.range(1, 1 << Remedy.values().length)
            .boxed()
            .sorted(
                Comparator.comparing(Integer::bitCount).thenComparing(Comparator.reverseOrder()))
            .toList();
    for (int set : sets) {
      if (holding.stream().anyMatch(smaller -> (set & smaller) == smaller)) {
        continue;
      }
      Optional<Alternative> way = combine(draft, set);
      boolean holds = way.isPresent() && way.get().assessment().holds();
      if (holds) {
        holding.add(set);
      }
      if (holds || Integer.bitCount(set) == 1) {
        way.ifPresent(ways::add);
      }
    }
    return ways;
  }

  /** Applies the remedies whose bits are set. Empty if one of them would change nothing. */
  private static Optional<Alternative> combine(Draft original, int set) {
    Draft draft = original;
    List<Step> steps = new ArrayList<>();
    Remedy[] remedies = Remedy.values();
    for (int bit = 0; bit < remedies.length; bit++) {
      if ((set & (1 << bit)) != 0) {
        Step step = step(remedies[bit], draft.assess());
        if (step == null) {
          return Optional.empty();
        }
        draft = draft.with(step.changes(), "way out");
        steps.add(0, step);
      }
    }
    return Optional.of(
        new Alternative(
            steps.stream().map(Step::name).collect(Collectors.joining(" + ")),
            steps.stream().flatMap(step -> step.changes().stream()).toList(),
            steps.stream().map(Step::cost).collect(Collectors.joining("; ")),
            draft.assess()));
  }

  private static @Nullable Step step(Remedy remedy, Assessment now) {
    return switch (remedy) {
      case WARM_CACHES -> warmCaches(now.plan);
      case JOBS_IN_TURN -> jobsInTurn(now.plan);
      case PAUSE_JOBS -> pauseJobs(now.plan);
      case SHED -> shed(now);
      case ADD_INSTANCES -> addInstances(now);
    };
  }

  private static @Nullable Step warmCaches(Plan plan) {
    Plan.Mix mix = plan.mix();
    if (mix == null || !mix.cacheHit().exceeds(plan.failure().cacheHit())) {
      return null;
    }
    return new Step(
        "Keep caches warm",
        List.of("failure.cacheHit=" + percent(mix.cacheHit())),
        "every zone caches every zone's keys");
  }

  private static @Nullable Step jobsInTurn(Plan plan) {
    if (plan.failure().jobsOneAtATime() || plan.runningJobs().size() < 2) {
      return null;
    }
    return new Step(
        "Run jobs one at a time", List.of("failure.jobsOneAtATime=true"), "recovery takes longer");
  }

  private static @Nullable Step pauseJobs(Plan plan) {
    List<String> jobs =
        plan.runningJobs().stream()
            .filter(job -> !job.database().isZero())
            .map(Plan.Job::name)
            .toList();
    if (jobs.isEmpty()) {
      return null;
    }
    return new Step(
        "Pause " + String.join(" and ", jobs),
        jobs.stream().map(job -> "background." + job + ".paused=true").toList(),
        "recovery waits until the peak is over");
  }

  /** Sheds what the file calls not critical; if it does not say, the least that would do. */
  private static @Nullable Step shed(Assessment now) {
    Plan plan = now.plan;
    Figure notCritical = plan.traffic().notCritical();
    Figure share = notCritical != null ? notCritical : leastToShed(now);
    if (!share.exceeds(plan.failure().shed()) || share.rest().isZero()) {
      return null;
    }
    return new Step(
        "Shed " + share,
        List.of("failure.shed=" + percent(share)),
        notCritical != null
            ? "what is not critical is refused"
            : "only if " + share + " of requests are not critical");
  }

  /** In whole per cent. What does not depend on traffic is left for other remedies. */
  private static Figure leastToShed(Assessment now) {
    Figure peak = now.plan.traffic().peak();
    Figure carried =
        now.layers.stream()
            .flatMap(layer -> layer.highestPeak(peak).stream())
            .filter(highest -> !highest.isZero())
            .reduce(peak, Figure::min);
    Figure hundred = Figure.of(100, Figure.Unit.COUNT);
    Figure kept = carried.over(peak).times(now.plan.failure().shed().rest());
    return carried.compareTo(peak) == 0
        ? Figure.NONE
        : kept.rest().times(hundred).roundedUp().over(hundred).result();
  }

  private static @Nullable Step addInstances(Assessment now) {
    Sizing fleet = now.recommended;
    if (!fleet.instances().exceeds(now.normal.instances())) {
      return null;
    }
    Figure more = fleet.instances().minus(now.normal.instances());
    Figure connections = fleet.connections();
    return new Step(
        "Add instances, to " + fleet.instances(),
        List.of("fleet.instancesPerZone=" + fleet.instancesPerZone().decimal()),
        more + " more to run" + (connections == null ? "" : ", " + connections + " connections"));
  }

  private static String percent(Figure share) {
    return Numbers.format(share.value().multiply(100).bigDecimalValue(30, RoundingMode.DOWN)) + "%";
  }
}
