package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.bridge.Ticket;
import dev.fusebox.control.Outcome;
import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * The ticket of a blocking call that an open breaker or a limit refused. Such calls may come in a
 * flood, and need no {@link Call}.
 */
final class Refusal extends Ticket {
  private final Site site;
  private final Chain chain;
  private final Outcome outcome;
  private final long retryAfterNanos;

  Refusal(Site site, Chain chain, Outcome outcome, long retryAfterNanos) {
    super(true);
    this.site = site;
    this.chain = chain;
    this.outcome = outcome;
    this.retryAfterNanos = retryAfterNanos;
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
    site.meter.refused(outcome);
    return new Failure(chain, outcome, null, false, retryAfterNanos, start)
        .answer(new Invocation(site, chain, caller, self, args));
  }
}
