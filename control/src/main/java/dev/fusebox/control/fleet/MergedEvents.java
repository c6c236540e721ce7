package dev.fusebox.control.fleet;

import dev.fusebox.control.Event;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The members' events in one log, numbered in the order in which the fleet learnt of them. */
final class MergedEvents {
  private static final int MAX_EVENTS = 2_000;

  private final Deque<Event> log = new ArrayDeque<>();
  private final Map<String, Long> cursors = new HashMap<>();
  private long seq;

  /** The member's own number for the last event taken from it. */
  synchronized long cursor(String member) {
    return cursors.getOrDefault(member, 0L);
  }

  synchronized void restarted(String member) {
    cursors.remove(member);
    add(member, member + " restarted, and lost its faults and live changes");
  }

  synchronized void keepOnly(Set<String> members) {
    cursors.keySet().retainAll(members);
  }

  /** Adds an event of the fleet's own. */
  synchronized void add(String member, String message) {
    append(new Event(0, System.currentTimeMillis(), null, Event.Type.INSTANCE, message, member));
  }

  /** Takes what is new. Two readers may bring the same events. */
  synchronized void absorb(Map<String, List<Event>> byMember) {
    List<Event> fresh = new ArrayList<>();
    byMember.forEach(
        (member, events) -> {
          for (Event event : events) {
            if (event.seq() > cursor(member)) {
              cursors.put(member, event.seq());
              fresh.add(
                  new Event(
                      0, event.time(), event.target(), event.type(), event.message(), member));
            }
          }
        });
    fresh.sort(Comparator.comparingLong(Event::time));
    fresh.forEach(this::append);
  }

  synchronized List<Event> after(long after, Predicate<String> chosen) {
    return log.stream()
        .filter(event -> event.seq() > after && chosen.test(String.valueOf(event.instance())))
        .toList();
  }

  private void append(Event event) {
    log.add(
        new Event(
            ++seq, event.time(), event.target(), event.type(), event.message(), event.instance()));
    if (log.size() > MAX_EVENTS) {
      log.remove();
    }
  }
}
