package dev.fusebox.core.site;

import dev.fusebox.core.bridge.Ticket;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.request.SampledCall;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The ticket of one call of a Kotlin suspend function. A call that is admitted at once runs its
 * body in place, with a continuation that tells this ticket how the body ends. An {@link AsyncCall}
 * takes over if it fails, and drives any other call from the start.
 */
public final class SuspendTicket extends Ticket {
  private final EntryTicket entry;
  private final Invocation invocation;
  private final SuspendType type;
  private final Object continuation;
  private final @Nullable SampledCall sampled;
  private final long start;

  private SuspendTicket(
      EntryTicket entry,
      Invocation invocation,
      SuspendType type,
      Object continuation,
      @Nullable SampledCall sampled,
      long start) {
    super(entry.skips || sampled != null);
    this.entry = entry;
    this.invocation = invocation;
    this.type = type;
    this.continuation = continuation;
    this.sampled = sampled;
    this.start = start;
  }

  /** Starts a call. The woven method gives its body the continuation that this leaves in args. */
  static Ticket admit(
      Site site,
      Chain chain,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      long now) {
    int last = args.length - 1;
    Object continuation = args[last];
    if (continuation == null) {
      // No coroutine is calling: Java code may pass null to a function that it knows never waits.
      return Ticket.UNGUARDED;
    }
    Invocation invocation =
        new Invocation(site.method, chain.links, caller, self, Arrays.copyOf(args, last));
    SuspendType type = invocation.handles().adapter(SuspendType.class, site.surroundings.host());
    if (chain.readsArguments) {
      invocation.readKeys();
    }
    EntryTicket entry = site.ticket(chain, chain.entry.advance(invocation, now), null);
    SuspendTicket ticket =
        new SuspendTicket(entry, invocation, type, continuation, site.sample(), now);
    if (!ticket.skips) {
      args[last] = type.watching(continuation, ticket);
    }
    return ticket;
  }

  @Override
  protected boolean returned(long start) {
    return false;
  }

  @Override
  protected @Nullable Object answer(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown) {
    if (skips) {
      return type.await(continuation, invocation, waiting -> driver(waiting).drive());
    }
    return type.hasSuspended(returned) ? returned : ended(returned, thrown);
  }

  /** Hears, in the coroutine, that the body has ended. Returns or throws as a suspend function. */
  public @Nullable Object ended(@Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      entry.succeeded(start);
      return value;
    }
    return type.await(continuation, invocation, waiting -> driver(waiting).takeOver(failure));
  }

  private AsyncCall driver(Caller waiting) {
    waiting.sampled = sampled;
    waiting.context = CallerContext.capture(invocation.owner());
    return new AsyncCall(entry.site, entry.chain, entry.admission, invocation, waiting, start);
  }
}
