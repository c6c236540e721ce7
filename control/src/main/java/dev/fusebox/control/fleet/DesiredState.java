package dev.fusebox.control.fleet;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Lease;
import dev.fusebox.control.LiveChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What has been asked of a fleet's members, to compare with what each one has.
 *
 * <p>A request is not remembered as it was sent. Once a member has taken it, the live changes that
 * it concerns are read back from that member, and become the goal for their slots. A goal for all
 * members also holds for those that join later. A member that had met a goal and leaves it without
 * a restart has been changed by somebody else, on purpose, and is excused from that goal.
 */
final class DesiredState {
  /** Stands in the place of a member's id, for the goal that all have. */
  private static final String ALL = "";

  private static final Goal EXCUSED = new Goal(null, Lease.NONE, true);

  /** For each slot, the goals by member. A member's own goal overrides the goal for all. */
  private final Map<List<Object>, Map<String, Goal>> goals = new LinkedHashMap<>();

  /** That a slot holds this change, or with null, that it is empty. */
  private record Goal(@Nullable LiveChange change, Lease lease, boolean excused) {
    static Goal of(@Nullable LiveChange change) {
      Long left = change == null ? null : change.remainingMillis();
      Duration length = left == null ? null : Duration.ofMillis(left);
      return new Goal(change, Lease.of(length, System.nanoTime()), false);
    }

    boolean isMetBy(@Nullable LiveChange actual) {
      return excused
          || lease.isOver(System.nanoTime())
          || (change == null ? actual == null : actual != null && actual.id().equals(change.id()));
    }
  }

  /**
   * A change that a member lacks, or has although it was undone.
   *
   * @param lease what is left of a change that it lacks
   */
  record Difference(LiveChange change, boolean lacking, Lease lease) {
    String describe() {
      return (lacking ? "lacks " : "still has ") + change.describe();
    }

    void mendOn(Instance instance) {
      Long left = lease.remainingMillis(System.nanoTime());
      if (!lacking) {
        change.undoOn(instance);
      } else if (left == null || left > 0) {
        change.makeOn(instance, left == null ? null : Duration.ofMillis(left));
      }
    }
  }

  /**
   * Sets the goals that follow from a request.
   *
   * @param takers those of the addressed members that have been read since they took it
   * @param forAll whether it was addressed to the whole fleet, and not to chosen members
   */
  synchronized void asked(
      Change change, List<Member> addressed, Collection<Member> takers, boolean forAll) {
    Map<List<Object>, Goal> fresh = new LinkedHashMap<>();
    boolean stands = change.kind() == Change.Kind.STANDS;
    if (!stands) {
      goals.values().stream()
          .flatMap(byMember -> byMember.values().stream())
          .map(Goal::change)
          .filter(wanted -> wanted != null && change.concerns().test(wanted))
          .forEach(wanted -> fresh.put(Objects.requireNonNull(wanted).slot(), Goal.of(null)));
      concerned(change, addressed).forEach(held -> fresh.put(held.slot(), Goal.of(null)));
    }
    for (LiveChange held : concerned(change, takers)) {
      if (stands) {
        fresh.put(held.slot(), Goal.of(held));
      } else {
        // What an undo leaves on a member that took it is not what the undo meant.
        fresh.remove(held.slot());
      }
    }
    fresh.forEach(
        (slot, goal) -> {
          Map<String, Goal> byMember = goals.computeIfAbsent(slot, unused -> new HashMap<>());
          if (forAll) {
            byMember.clear();
            byMember.put(ALL, goal);
          } else {
            addressed.forEach(member -> byMember.put(member.id(), goal));
          }
        });
  }

  /** Moves the end of the goals that hold a fault, which has been renewed. */
  synchronized void renewed(String faultId, long remainingMillis) {
    Lease lease = Lease.of(Duration.ofMillis(remainingMillis), System.nanoTime());
    for (Map<String, Goal> byMember : goals.values()) {
      byMember.replaceAll(
          (member, goal) ->
              goal.change != null
                      && goal.change.fault() != null
                      && goal.change.key().equals(faultId)
                  ? new Goal(goal.change, lease, false)
                  : goal);
    }
  }

  /** Takes a fresh reading of a member. One that a later reading has overtaken is dropped. */
  synchronized void observed(Member member, ActualState now) {
    ActualState before = member.actual();
    if (before != null && now.readAt() - before.readAt() < 0) {
      return;
    }
    member.actual(now);
    if (before != null && before.run() == now.run()) {
      goals.forEach(
          (slot, byMember) -> {
            Goal goal = goalOf(member, byMember);
            if (goal.isMetBy(before.bySlot().get(slot)) && !goal.isMetBy(now.in(slot))) {
              byMember.put(member.id(), EXCUSED);
            }
          });
    }
  }

  /** How a member differed from its goals when it was last read. */
  synchronized List<Difference> differences(Member member) {
    List<Difference> found = new ArrayList<>();
    goals.forEach(
        (slot, byMember) -> {
          Goal goal = goalOf(member, byMember);
          LiveChange actual = actual(member, slot);
          if (!goal.isMetBy(actual)) {
            LiveChange change = goal.change != null ? goal.change : Objects.requireNonNull(actual);
            found.add(new Difference(change, goal.change != null, goal.lease));
          }
        });
    return found;
  }

  /** Forgets the goals that no longer matter to these members, who are the whole fleet. */
  synchronized void prune(List<Member> members) {
    goals.entrySet().removeIf(slot -> isSpent(slot.getKey(), slot.getValue(), members));
  }

  /**
   * A change that all have lost by restarting is still wanted. One that has been undone on some
   * member, and that nobody has any more, is not.
   */
  private static boolean isSpent(
      List<Object> slot, Map<String, Goal> byMember, List<Member> members) {
    long now = System.nanoTime();
    Collection<Goal> all = byMember.values();
    return all.stream().allMatch(goal -> goal.excused || goal.lease.isOver(now))
        || (all.stream().anyMatch(goal -> goal.change == null)
            && members.stream().allMatch(member -> actual(member, slot) == null));
  }

  private static Goal goalOf(Member member, Map<String, Goal> byMember) {
    return byMember.getOrDefault(member.id(), byMember.getOrDefault(ALL, EXCUSED));
  }

  private static @Nullable LiveChange actual(Member member, List<Object> slot) {
    ActualState actual = member.actual();
    return actual == null ? null : actual.in(slot);
  }

  private static List<LiveChange> concerned(Change change, Collection<Member> members) {
    return members.stream()
        .flatMap(member -> member.liveChanges().stream())
        .filter(change.concerns())
        .toList();
  }
}
