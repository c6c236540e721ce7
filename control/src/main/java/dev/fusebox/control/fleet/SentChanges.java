package dev.fusebox.control.fleet;

import dev.fusebox.control.Lease;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The changes sent to one member that still matter, and which of them it lacks. */
final class SentChanges {
  private static final int MAX_ENTRIES = 1_000;

  private final Deque<Entry> entries = new ArrayDeque<>();

  private static final class Entry {
    final String subject;
    final Change change;
    final Lease lease;
    final BooleanSupplier taken;
    boolean lostInRestart;

    Entry(String subject, Change change, BooleanSupplier taken) {
      this.subject = subject;
      this.change = change;
      this.lease = Lease.of(change.lease(), System.nanoTime());
      this.taken = taken;
    }

    boolean matters() {
      return !lease.isOver(System.nanoTime())
          && (change.kind() == Change.Kind.STANDS || !taken.getAsBoolean());
    }
  }

  /**
   * Notes a change.
   *
   * @param taken whether the member has taken it, which a frozen one may do much later
   */
  synchronized void record(Change change, BooleanSupplier taken) {
    entries.removeIf(entry -> !entry.matters() || change.replaces(entry.subject));
    for (String subject : change.subjects()) {
      entries.add(new Entry(subject, change, taken));
    }
    while (entries.size() > MAX_ENTRIES) {
      entries.remove();
    }
  }

  synchronized void restarted() {
    entries.removeIf(entry -> entry.change.kind() != Change.Kind.STANDS);
    for (Entry entry : entries) {
      entry.lostInRestart = entry.taken.getAsBoolean();
    }
  }

  /** A phrase for each change that the member lacks. */
  synchronized List<String> missed() {
    return entries.stream()
        .filter(entry -> entry.matters() && (entry.lostInRestart || !entry.taken.getAsBoolean()))
        .map(
            entry ->
                (entry.lostInRestart ? "restarted since " : "did not take ")
                    + entry.change.description())
        .distinct()
        .toList();
  }
}
