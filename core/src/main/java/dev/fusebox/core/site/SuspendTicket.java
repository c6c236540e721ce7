package dev.fusebox.core.site;

import dev.fusebox.core.bridge.Ticket;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.request.SampledCall;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The ticket of one call of a Kotlin suspend function. A call that is admitted at once runs its
 * body in place, with a continuation that tells this ticket how the body ends. An {@link AsyncCall}
 * takes over if it fails, and drives any other call from the start.
 */
public final class SuspendTicket extends Ticket {
  private final EntryTicket entry;
  private final SuspendType type;
  private final Lookup caller;
  private final @Nullable Object self;

  /** The last is a continuation: the caller's, until the body is given its own. */
  private final @Nullable Object[] args;

  private final Object continuation;
  private final long start;
  private final @Nullable SampledCall sampled;

  /** Made only for guards that read arguments, and for a call that needs a driver. */
  private @Nullable Invocation invocation;

  private SuspendTicket(
      EntryTicket entry,
      SuspendType type,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      long start,
      @Nullable SampledCall sampled) {
    super(entry.skips || sampled != null);
    this.entry = entry;
    this.type = type;
    this.caller = caller;
    this.self = self;
    this.args = args;
    this.continuation = Objects.requireNonNull(args[args.length - 1]);
    this.start = start;
    this.sampled = sampled;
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
    if (args[last] == null) {
      // No coroutine is calling: Java code may pass null to a function that it knows never waits.
      return Ticket.UNGUARDED;
    }
    SuspendType type =
        site.method
            .handles(caller, chain.links)
            .adapter(SuspendType.class, site.surroundings.host());
    Invocation invocation = null;
    if (chain.readsArguments) {
      invocation = invocation(site, chain, caller, self, args);
      invocation.readKeys();
    }
    EntryTicket entry = site.ticket(chain, chain.entry.advance(invocation, now), null);
    SuspendTicket ticket = new SuspendTicket(entry, type, caller, self, args, now, site.sample());
    ticket.invocation = invocation;
    if (!ticket.skips) {
      args[last] = type.watching(ticket.continuation, ticket);
    }
    return ticket;
  }

  private static Invocation invocation(
      Site site, Chain chain, Lookup caller, @Nullable Object self, @Nullable Object[] args) {
    return new Invocation(
        site.method, chain.links, caller, self, Arrays.copyOf(args, args.length - 1));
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
      return await(AsyncCall::drive);
    }
    return type.hasSuspended(returned) ? returned : ended(returned, thrown);
  }

  /** Hears, in the coroutine, that the body has ended. Returns or throws as a suspend function. */
  public @Nullable Object ended(@Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      entry.succeeded(start);
      return value;
    }
    return await(call -> call.takeOver(failure));
  }

  private @Nullable Object await(Consumer<AsyncCall> drive) {
    Invocation call =
        invocation != null ? invocation : invocation(entry.site, entry.chain, caller, self, args);
    return type.await(
        continuation,
        call,
        waiting -> {
          waiting.sampled = sampled;
          waiting.context = CallerContext.capture(call.owner());
          drive.accept(
              new AsyncCall(entry.site, entry.chain, entry.admission, call, waiting, start));
        });
  }
}
