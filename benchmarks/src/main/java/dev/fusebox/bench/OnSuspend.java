package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import io.github.resilience4j.kotlin.circuitbreaker.CircuitBreakerKt;
import io.github.resilience4j.kotlin.ratelimiter.RateLimiterKt;
import kotlin.Result;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlin.coroutines.jvm.internal.ContinuationImpl;
import kotlinx.coroutines.JobKt;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * A Kotlin suspend function that suspends once, and is resumed on the same thread. It is written as
 * Kotlin compiles it. The peer's blocks are plain lambdas, which cost less than suspending ones.
 */
@Comparison(
    suite = "async",
    title = "Limiter + breaker + fallback on a suspend function that suspends",
    warmUp = 2,
    goals = {@Goal(aim = Aim.FASTER, times = 2), @Goal(aim = Aim.ADDS_LESS, times = 2)})
public class OnSuspend {
  private static final Object SUSPENDED = IntrinsicsKt.getCOROUTINE_SUSPENDED();

  /** The calling coroutine, and the body that it calls. */
  @State(Scope.Thread)
  public static class Coroutine implements Continuation<Object> {
    private final CoroutineContext context = JobKt.Job(null);
    private boolean suspends = true;
    private Continuation<? super Long> waiting;
    private Object resumedWith;

    final Object body(long input, Continuation<? super Long> continuation) {
      if (!suspends) {
        return Work.body(input);
      }
      waiting = continuation;
      return SUSPENDED;
    }

    /** The call's result, once its body has been resumed if it had suspended. */
    final long finish(Object returned, long input) {
      if (returned != SUSPENDED) {
        return (Long) returned;
      }
      waiting.resumeWith(Work.body(input));
      return (Long) resumedWith;
    }

    final Coroutine suspending(boolean value) {
      suspends = value;
      return this;
    }

    @Override
    public CoroutineContext getContext() {
      return context;
    }

    @Override
    public void resumeWith(Object result) {
      resumedWith = result;
    }
  }

  /** The function under the agent. */
  public static class Guarded extends UnderAgent {
    private final Coroutine own = new Coroutine();

    @RateLimited(Work.RATE)
    @CircuitBreaker
    @Fallback("fallback")
    Object later(Coroutine coroutine, long input, Continuation<? super Long> continuation) {
      return coroutine.body(input, continuation);
    }

    long fallback() {
      return Work.FALLBACK;
    }

    final long call(Coroutine coroutine, long input) {
      return coroutine.finish(later(coroutine, input, coroutine), input);
    }

    @Override
    protected long call(long input) {
      return call(own, input);
    }
  }

  /** The frame of a function that times the peer's call, and falls back if it fails. */
  @SuppressWarnings("serial")
  private static final class Timing extends ContinuationImpl {
    private final Timed peer;
    private final long start = System.nanoTime();

    Timing(Timed peer, Continuation<Object> caller) {
      super(caller);
      this.peer = peer;
    }

    @Override
    protected Object invokeSuspend(Object result) {
      peer.record(start);
      return result instanceof Result.Failure ? Long.valueOf(Work.FALLBACK) : result;
    }
  }

  static long callBare(Coroutine coroutine, long input) {
    long start = System.nanoTime();
    return coroutine.finish(coroutine.body(input, coroutine), input) + System.nanoTime() - start;
  }

  static long callPeer(Resilience4jCore peer, Coroutine coroutine, long input) {
    Timing timing = new Timing(peer, coroutine);
    Object returned =
        CircuitBreakerKt.<Long>executeSuspendFunction(
            peer.breaker,
            limited ->
                RateLimiterKt.<Long>executeSuspendFunction(
                    peer.limiter, inner -> coroutine.body(input, inner), limited),
            timing);
    return coroutine.finish(
        returned == SUSPENDED ? returned : timing.invokeSuspend(returned), input);
  }

  @Benchmark
  @Contender(Work.FLOOR)
  public long floor(Coroutine coroutine, Work work) {
    return callBare(coroutine, work.next());
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Coroutine coroutine, Work work) {
    return guarded.call(coroutine, work.next());
  }

  @Benchmark
  @Contender("Resilience4j's Kotlin functions")
  public long resilience4j(Resilience4jCore peer, Coroutine coroutine, Work work) {
    return callPeer(peer, coroutine, work.next());
  }
}
