package dev.fusebox.core.site;

import dev.fusebox.core.bridge.Ticket;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/** Keeps a sampled call current on its thread through all its attempts. */
final class SampledTicket extends Ticket {
  private final Ticket ticket;
  private final Scope scope;

  private SampledTicket(Ticket ticket, Scope scope) {
    super(ticket.skips);
    this.ticket = ticket;
    this.scope = scope;
  }

  /** As {@link TimedTicket#around}, and inside the sample's scope if the call is sampled. */
  static Ticket around(EntryTicket entry, Target method, long start) {
    Scope scope = SampledCall.enter(SampledCall.ofMethod(method));
    Ticket ticket = TimedTicket.around(entry, start);
    return scope == null ? ticket : new SampledTicket(ticket, scope);
  }

  @Override
  protected boolean returned(long start) {
    boolean ended = ticket.exit(start);
    if (ended) {
      scope.close();
    }
    return ended;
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
    Object answer = null;
    try {
      answer = ticket.settle(start, caller, self, args, returned, thrown);
      return answer instanceof Ticket again ? new SampledTicket(again, scope) : answer;
    } finally {
      if (!(answer instanceof Ticket)) {
        scope.close();
      }
    }
  }
}
