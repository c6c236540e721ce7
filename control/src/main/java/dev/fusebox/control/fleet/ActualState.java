package dev.fusebox.control.fleet;

import dev.fusebox.control.LiveChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The live changes that one member had when it was last read.
 *
 * @param run how often the member had been seen to restart by then
 * @param readAt when the read began, by {@link System#nanoTime}
 */
record ActualState(int run, long readAt, Map<List<Object>, LiveChange> bySlot) {
  static ActualState of(int run, long readAt, List<LiveChange> changes) {
    Map<List<Object>, LiveChange> bySlot = new LinkedHashMap<>();
    changes.forEach(change -> bySlot.put(change.slot(), change));
    return new ActualState(run, readAt, bySlot);
  }

  /** The change in a slot, unless its lease has run out since the read. */
  @Nullable LiveChange in(List<Object> slot) {
    LiveChange change = bySlot.get(slot);
    Long left = change == null ? null : left(change);
    return left == null || left > 0 ? change : null;
  }

  /** The changes that the member should still have, with what is left of each lease now. */
  List<LiveChange> heldBy(String member) {
    List<LiveChange> held = new ArrayList<>();
    for (LiveChange change : bySlot.values()) {
      if (in(change.slot()) != null) {
        held.add(
            new LiveChange(
                change.id(),
                change.kind(),
                change.subject(),
                change.key(),
                change.value(),
                left(change),
                change.note(),
                change.whenHeader(),
                change.fault(),
                List.of(member)));
      }
    }
    return held;
  }

  private @Nullable Long left(LiveChange change) {
    Long then = change.remainingMillis();
    return then == null ? null : then - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - readAt);
  }
}
