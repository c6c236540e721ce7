package dev.fusebox.core.guard.fallback;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.call.Failure;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.call.Recovery;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardState;
import dev.fusebox.core.scope.Scope;
import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores each successful call's result under its arguments, so that it can be served when a later
 * call fails.
 */
final class LastGoodGuard extends Guard {
  private final Results results;
  private final Fallbacks fallbacks;
  private final long maxAgeNanos;

  private final Deferred begin =
      new Deferred() {
        @Override
        public Decision resume(Call call) {
          Invocation invocation = call.invocation();
          Keeping keeping =
              new Keeping(
                  results
                      .of(invocation)
                      .begin(invocation.self, invocation.args, invocation.keys()));
          call.recoverWith(keeping);
          return keeping;
        }

        @Override
        public boolean isShared() {
          return true;
        }
      };

  LastGoodGuard(Attributes guard, Fallbacks fallbacks, ChainBuilder chain) {
    String key = chain.keyOf(guard);
    Results known = chain.state(key, Results.class);
    this.results = known != null ? known : chain.keep(key, new Results());
    this.fallbacks = fallbacks;
    this.maxAgeNanos = guard.get(FallbackKind.LAST_GOOD);
    results.maxAgeNanos = maxAgeNanos;
  }

  /** A tester starts with everybody's results, since its fault may let no call succeed. */
  @Override
  public List<Guard> forTester(Guard own) {
    ((LastGoodGuard) own).results.origin = results;
    return List.of(own);
  }

  @Override
  public boolean readsArguments() {
    return true;
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    return begin;
  }

  private final class Keeping extends Permit implements Recovery {
    private final LastGood.Call lastGood;

    Keeping(LastGood.Call lastGood) {
      super(false);
      this.lastGood = lastGood;
    }

    @Override
    public Scope openScope() {
      return lastGood.watchAttempt();
    }

    @Override
    public void exit(Call call) {
      if (call.wasInjected()) {
        // A fault's result says nothing about the real one, and must not outlive the fault.
        return;
      }
      if (call.outcome() == Outcome.OK) {
        lastGood.succeeded(call.value(), call.now());
      } else if (call.outcome() == Outcome.FAILED && call.failure() == null) {
        lastGood.returnedFailure();
      }
    }

    @Override
    public @Nullable Object answer(Invocation invocation, Failure failure) throws Throwable {
      return fallbacks.answer(invocation, failure, lastGood, maxAgeNanos);
    }
  }

  /**
   * The results are the application's objects, so its class keeps them, and the agent only weakly.
   */
  private static final class Results implements GuardState {
    volatile long maxAgeNanos;

    /** The shared results, if these are a tester's. */
    volatile @Nullable Results origin;

    private volatile WeakReference<@Nullable LastGood> kept = new WeakReference<>(null);

    LastGood of(Invocation invocation) {
      LastGood known = kept.get();
      return known != null ? known : create(invocation);
    }

    private synchronized LastGood create(Invocation invocation) {
      LastGood known = kept.get();
      if (known == null) {
        Results shared = origin;
        if (shared != null) {
          known = shared.of(invocation).copy();
        } else {
          known = new LastGood(invocation.caller, invocation.method::listProblem);
          invocation.binding().keep(known);
        }
        kept = new WeakReference<>(known);
      }
      return known;
    }

    @Override
    public void sweep(long now) {
      LastGood known = kept.get();
      if (known != null) {
        known.sweep(maxAgeNanos, now);
      }
    }

    @Override
    public void reset(long now) {
      LastGood known = kept.get();
      if (known != null) {
        known.clear();
      }
    }

    @Override
    public void close() {
      LastGood known = kept.get();
      Results shared = origin;
      LastGood keeper = shared == null ? null : shared.kept.get();
      if (known != null) {
        known.clear();
        if (keeper != null) {
          keeper.drop(known);
        }
      }
    }
  }
}
