package dev.fusebox.core.request;

import dev.fusebox.core.scope.Scope;
import org.jspecify.annotations.Nullable;

/**
 * What follows work to another thread: the request that it serves, and the sampled call and the
 * watched attempt that it is part of. It is immutable, and holds no deadline.
 */
public final class RequestContext {
  /** The context of work that serves no request. Entering it hides the thread's own. */
  public static final RequestContext NONE = new RequestContext(null);

  private final @Nullable InboundRequest request;
  private final @Nullable SampledCall call;
  private final @Nullable RetryAfterWatch watch;

  /** Whether the work has been put off by a timer. */
  private final boolean delayed;

  RequestContext(@Nullable InboundRequest request) {
    this(request, null, null, false);
  }

  private RequestContext(
      @Nullable InboundRequest request,
      @Nullable SampledCall call,
      @Nullable RetryAfterWatch watch,
      boolean delayed) {
    this.watch = watch;
    this.request = request;
    this.call = call;
    this.delayed = delayed;
  }

  /** The context of this thread, or null if it has nothing to pass on. It allocates nothing. */
  public static @Nullable RequestContext current() {
    RequestContext context = capture();
    return context == NONE ? null : context;
  }

  /** As {@link #current}, but with {@link #NONE} in place of null. */
  public static RequestContext capture() {
    Entered entered = Scope.findOrTask(Entered.class);
    return entered == null || entered.context.hasExpired() ? NONE : entered.context;
  }

  public @Nullable InboundRequest request() {
    return request;
  }

  /** Makes this the context of this thread, until the same thread closes the scope. */
  public Scope enter() {
    Entered entered = new Entered(this);
    entered.open();
    return entered;
  }

  /** Makes this the context of a pool's thread, until {@link #leaveTask}. */
  public void enterTask() {
    leaveTask();
    Scope.task(new Entered(this));
  }

  /** Ends {@link #enterTask}, if this thread is in one. */
  public static void leaveTask() {
    Scope task = Scope.task();
    if (task != null) {
      Scope.task(null);
      task.close();
    }
  }

  /**
   * The context of a task that this work schedules for later. A task that keeps scheduling itself
   * is periodic, so once the request has been answered there is none for a second delay.
   */
  public @Nullable RequestContext afterDelay() {
    if (!delayed) {
      return new RequestContext(request, call, watch, true);
    }
    return request != null && !request.hasEnded() ? this : null;
  }

  /**
   * Whether one more forked task may be given this context. A computation can fork millions, and
   * passing a context to each would slow it down severalfold.
   */
  public boolean takeFork() {
    return request != null ? request.wiring.takeFork() : call != null && call.takeFork();
  }

  /** Whether there is nothing left to pass on, so that whoever keeps this may drop it. */
  public boolean hasExpired() {
    return request != null
        ? request.wiring.hasExpired()
        : (call == null || call.isSpent()) && watch() == null;
  }

  /** Counts a call that this work makes to a dependency. */
  public void countDependencyCall(String dependency) {
    SampledCall caller = sampledCall();
    if (caller != null) {
      caller.count(dependency);
    }
    if (request != null) {
      request.wiring.count(dependency);
    }
  }

  @Nullable SampledCall sampledCall() {
    SampledCall innermost = call != null || request == null ? call : request.wiring.sample();
    return innermost == null || innermost.isSpent() ? null : innermost;
  }

  RequestContext within(SampledCall inner) {
    return new RequestContext(request, inner, watch, delayed);
  }

  @Nullable RetryAfterWatch watch() {
    return watch == null || watch.hasEnded() ? null : watch;
  }

  /** Adds a watch to this context, which must be the thread's own already. */
  Scope enterWatchedBy(RetryAfterWatch inner) {
    Entered entered = new Entered(new RequestContext(request, call, inner, delayed), false);
    entered.open();
    return entered;
  }

  private static final class Entered extends Scope {
    final RequestContext context;
    private boolean sampled;

    Entered(RequestContext context) {
      this(context, context.sampledCall() != null);
    }

    /** Says whether it brings a sampled call to this thread. */
    Entered(RequestContext context, boolean sampled) {
      this.context = context;
      this.sampled = sampled;
      if (sampled) {
        SampledCall.addInProgress(1);
      }
    }

    @Override
    protected void onClose() {
      if (sampled) {
        sampled = false;
        SampledCall.addInProgress(-1);
      }
    }
  }
}
