package dev.fusebox.core.site;

import dev.fusebox.core.bridge.Ticket;
import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * The ticket of a blocking call that got every permit at once, and has a timeout. Its only state is
 * the time limit. If the body throws or is late, a {@link BlockingCall} takes over.
 */
final class TimedTicket extends Ticket {
  private final EntryTicket entry;
  private final TimeLimit limit;
  private boolean bodyEnded;

  private TimedTicket(EntryTicket entry, long start) {
    super(false);
    this.entry = entry;
    this.limit = new TimeLimit(entry.chain.timer, start + entry.admission.timeoutNanos());
  }

  /**
   * Starts the time limit, if nothing else keeps the body from running on this thread. Otherwise
   * returns the ticket itself.
   */
  static Ticket around(EntryTicket entry, long start) {
    return entry.skips
            && entry.admission.timeoutNanos() > 0
            && entry.admission.isGranted()
            && !entry.chain.links.isAsync()
            && !entry.chain.target.hasFaults()
        ? new TimedTicket(entry, start)
        : entry;
  }

  @Override
  protected boolean returned(long start) {
    endLimit();
    long now = entry.chain.timer.nanoTime();
    boolean inTime = now - start < entry.admission.timeoutNanos();
    if (inTime) {
      entry.releaseSlot();
      entry.judged(start, now);
    }
    return inTime;
  }

  @Override
  protected @Nullable Object answer(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown)
      throws Throwable {
    endLimit();
    return new BlockingCall(
            entry.site, entry.chain, entry.admission, entry.invocation(caller, self, args), start)
        .takeOver(limit, returned, thrown);
  }

  private void endLimit() {
    if (!bodyEnded) {
      bodyEnded = true;
      limit.end();
    }
  }
}
