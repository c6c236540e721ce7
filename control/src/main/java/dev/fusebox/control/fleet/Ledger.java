package dev.fusebox.control.fleet;

import dev.fusebox.control.Delivery;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changes made through a fleet that still stand, and which members lack them. */
final class Ledger {
  private static final int MAX_ENTRIES = 10_000;

  private final Map<Key, Entry> entries = new LinkedHashMap<>();

  /**
   * A change, as it is remembered.
   *
   * @param subject what it sets; a later change of the same subject replaces it
   * @param stands false for one that only undoes another, and so cannot be lost in a restart
   */
  record Change(String subject, String description, @Nullable Duration lease, boolean stands) {}

  private record Key(String member, String subject) {}

  private record Entry(Change change, long madeAtNanos, @Nullable String miss) {
    boolean expired() {
      Duration lease = change.lease();
      return lease != null
          && Duration.ofNanos(System.nanoTime() - madeAtNanos).compareTo(lease) > 0;
    }
  }

  synchronized void record(Delivery delivery, Change change) {
    Key key = new Key(delivery.instance(), change.subject());
    entries.remove(key);
    if (change.stands() || !delivery.taken()) {
      entries.put(
          key, new Entry(change, System.nanoTime(), delivery.taken() ? null : "did not take "));
    }
    if (entries.size() > MAX_ENTRIES) {
      entries.remove(entries.keySet().iterator().next());
    }
  }

  /** Drops the changes whose subject begins so, since they have been undone. */
  synchronized void forget(String member, String subjectPrefix) {
    entries
        .keySet()
        .removeIf(key -> key.member().equals(member) && key.subject().startsWith(subjectPrefix));
  }

  synchronized void restarted(String member) {
    entries
        .entrySet()
        .removeIf(
            entry -> entry.getKey().member().equals(member) && !entry.getValue().change().stands());
    entries.replaceAll(
        (key, entry) ->
            key.member().equals(member) && entry.miss() == null
                ? new Entry(entry.change(), entry.madeAtNanos(), "restarted since ")
                : entry);
  }

  /** A phrase for each change that the member lacks. */
  synchronized List<String> missedBy(String member) {
    entries.values().removeIf(Entry::expired);
    return entries.entrySet().stream()
        .filter(entry -> entry.getKey().member().equals(member) && entry.getValue().miss() != null)
        .map(entry -> entry.getValue().miss() + entry.getValue().change().description())
        .toList();
  }
}
