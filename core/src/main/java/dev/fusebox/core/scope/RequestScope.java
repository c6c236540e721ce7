package dev.fusebox.core.scope;

import org.jspecify.annotations.Nullable;

/** The incoming HTTP request that a thread is serving. Each kind of server has a subclass. */
public abstract class RequestScope extends Scope {
  /** This scope, or the one that it was forked from. */
  private final RequestScope original;

  private volatile boolean degraded;
  private boolean handedOut;

  protected RequestScope() {
    original = this;
  }

  private RequestScope(RequestScope original) {
    this.original = original;
  }

  /** The request of this thread. The caller may keep it, and use it from other threads. */
  public static @Nullable RequestScope current() {
    RequestScope request = find(RequestScope.class);
    if (request != null) {
      request.handedOut = true;
    }
    return request;
  }

  /** Whether a fallback or a stale value has gone into the request that this thread is serving. */
  public static boolean isDegraded() {
    RequestScope request = find(RequestScope.class);
    return request != null && request.original.degraded;
  }

  /** A request header's value. Called from any thread. */
  public abstract @Nullable String header(String name);

  /** Runs once, on any thread and under this object's lock, when the first fallback answers. */
  protected abstract void onDegraded();

  /** Asked on the request's own thread. If false, nothing can use this scope once it is closed. */
  protected final boolean wasHandedOut() {
    return handedOut;
  }

  /** Notes that a fallback or a stale value went into the answer. */
  public final void markDegraded() {
    synchronized (original) {
      if (!original.degraded) {
        original.degraded = true;
        original.onDegraded();
      }
    }
  }

  /** The same request, for another thread to open. */
  public final RequestScope fork() {
    return new Fork(original);
  }

  private static final class Fork extends RequestScope {
    Fork(RequestScope original) {
      super(original);
    }

    @Override
    public @Nullable String header(String name) {
      return super.original.header(name);
    }

    @Override
    protected void onDegraded() {
      super.original.onDegraded();
    }
  }
}
