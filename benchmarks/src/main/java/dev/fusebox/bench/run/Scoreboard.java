package dev.fusebox.bench.run;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/** The tables for one comparison at one thread count: its scores, and how its goals stand. */
final class Scoreboard {
  private static final double NEAR_FLOOR = 1.4;

  private final List<Score> scores;
  private final DoubleSupplier floor;

  /** {@code floor} gives the time of two clock reads, and is asked only if a goal needs it. */
  Scoreboard(List<Score> scores, DoubleSupplier floor) {
    this.scores = scores.stream().sorted(Comparator.comparingDouble(Score::nanos)).toList();
    this.floor = floor;
  }

  String markdown(List<Goal> goals) {
    StringBuilder out = new StringBuilder("| | ns a call | spread | bytes a call |\n");
    out.append("|---|--:|--:|--:|\n");
    for (Score score : scores) {
      out.append(
          format(
              "| %s | %,.0f | %.0f%% | %,.0f |\n",
              score.name(), score.nanos(), 100 * score.spread(), score.bytes()));
    }
    List<String> rows =
        scores.stream()
            .filter(Score::isFusebox)
            .flatMap(ours -> goals.stream().flatMap(goal -> judge(goal, ours).stream()))
            .toList();
    if (!rows.isEmpty()) {
      out.append("\n| | goal | measured | |\n|---|---|---|---|\n");
      rows.forEach(out::append);
    }
    return out.toString();
  }

  /** Empty if the peer that the goal names was not run. */
  private Optional<String> judge(Goal goal, Score ours) {
    return switch (goal.aim()) {
      case NO_ALLOCATION ->
          Optional.of(row(ours, "0 bytes", format("%.2f bytes", ours.bytes()), ours.bytes() < 0.5));
      case NEAR_FLOOR ->
          Optional.of(
              row(ours, nearFloor(goal.times()), overFloor(ours), isNearFloor(ours, goal.times())));
      case FASTER, FASTER_OR_NEAR_FLOOR -> peer(goal).map(peer -> race(goal, ours, peer));
      case ADDS_LESS ->
          scores.stream()
              .filter(Score::isFloor)
              .findFirst()
              .flatMap(bare -> peer(goal).map(peer -> added(goal, ours, peer, bare)));
    };
  }

  private Optional<Score> peer(Goal goal) {
    return scores.stream()
        .filter(
            s ->
                goal.peer().isEmpty()
                    ? !s.isFusebox() && !s.isFloor()
                    : s.method().equals(goal.peer()))
        .findFirst();
  }

  private static String added(Goal goal, Score ours, Score peer, Score bare) {
    double byUs = ours.nanos() - bare.nanos();
    double byPeer = peer.nanos() - bare.nanos();
    return row(
        ours,
        format("adds %.0fx less than the fastest peer", goal.times()),
        format("adds %,.0f ns; %s adds %,.0f", byUs, peer.name(), byPeer),
        byUs * goal.times() <= byPeer);
  }

  private String race(Goal goal, Score ours, Score peer) {
    double speedUp = peer.nanos() / ours.nanos();
    String aim =
        format("%.0fx %s", goal.times(), goal.peer().isEmpty() ? "the fastest peer" : peer.name());
    String measured = format("%.2fx %s", speedUp, peer.name());
    if (goal.aim() == Goal.Aim.FASTER_OR_NEAR_FLOOR
        && peer.nanos() / goal.times() < NEAR_FLOOR * floor.getAsDouble()) {
      return row(
          ours,
          nearFloor(NEAR_FLOOR) + ", as " + aim + " would be less",
          overFloor(ours) + "; " + measured,
          isNearFloor(ours, NEAR_FLOOR));
    }
    return row(ours, aim, measured, speedUp >= goal.times());
  }

  private boolean isNearFloor(Score ours, double times) {
    return ours.nanos() <= times * floor.getAsDouble();
  }

  private static String nearFloor(double times) {
    return "within " + times + "x two clock reads";
  }

  private String overFloor(Score ours) {
    return format("%.2fx their %.0f ns", ours.nanos() / floor.getAsDouble(), floor.getAsDouble());
  }

  private static String row(Score ours, String goal, String measured, boolean met) {
    return "| "
        + String.join(" | ", ours.name(), goal, measured, met ? "met" : "**missed**")
        + " |\n";
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
