package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.bridge.Ticket;
import dev.fusebox.agent.guard.breaker.Permit;
import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * The ticket of a call that has passed its switches and a closed breaker, and has an answer from
 * its limits, but is not admitted yet. A {@link Call} goes on from there.
 */
final class Progress extends Ticket {
  final @Nullable Permit permit;
  final long limitsAnswer;
  private final Site site;
  private final Chain chain;

  Progress(Site site, Chain chain, @Nullable Permit permit, long limitsAnswer) {
    super(true);
    this.site = site;
    this.chain = chain;
    this.permit = permit;
    this.limitsAnswer = limitsAnswer;
  }

  /** An asynchronous call comes back here with its arguments, to run the body later. */
  @Override
  protected Object answer(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown) {
    return AsyncCall.start(new Invocation(site, chain, caller, self, args), args, -1, this, start);
  }
}
