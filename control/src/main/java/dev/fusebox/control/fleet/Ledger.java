package dev.fusebox.control.fleet;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes sent to one member that still matter, and which of them it lacks. */
final class Ledger {
  private static final int MAX_ENTRIES = 1_000;

  private final Deque<Entry> entries = new ArrayDeque<>();

  private static final class Entry {
    final String subject;
    final Change change;
    final long madeAtNanos = System.nanoTime();

    /** How the member came to lack it, or null if it has it. */
    @Nullable String miss;

    Entry(String subject, Change change, @Nullable String miss) {
      this.subject = subject;
      this.change = change;
      this.miss = miss;
    }

    boolean expired() {
      Duration lease = change.lease();
      return lease != null
          && Duration.ofNanos(System.nanoTime() - madeAtNanos).compareTo(lease) > 0;
    }
  }

  synchronized void record(Change change, boolean taken) {
    entries.removeIf(entry -> entry.expired() || change.replaces(entry.subject));
    if (change.kind() == Change.Kind.STANDS || !taken) {
      for (String subject : change.subjects()) {
        entries.add(new Entry(subject, change, taken ? null : "did not take "));
      }
    }
    while (entries.size() > MAX_ENTRIES) {
      entries.remove();
    }
  }

  synchronized void restarted() {
    entries.removeIf(entry -> entry.change.kind() != Change.Kind.STANDS);
    for (Entry entry : entries) {
      if (entry.miss == null) {
        entry.miss = "restarted since ";
      }
    }
  }

  /** A phrase for each change that the member lacks. */
  synchronized List<String> missed() {
    return entries.stream()
        .filter(entry -> entry.miss != null && !entry.expired())
        .map(entry -> entry.miss + entry.change.description())
        .distinct()
        .toList();
  }
}
