package dev.fusebox.core.request;

import dev.fusebox.core.scope.Scope;
import org.jspecify.annotations.Nullable;

/**
 * What follows work to another thread: the request that it serves. It is immutable, and holds no
 * deadline.
 */
public final class RequestContext {
  /** The context of work that serves no request. Entering it hides the thread's own. */
  public static final RequestContext NONE = new RequestContext(null);

  private final @Nullable InboundRequest request;

  RequestContext(@Nullable InboundRequest request) {
    this.request = request;
  }

  /** The context of this thread, or null if it has nothing to pass on. It allocates nothing. */
  public static @Nullable RequestContext current() {
    Entered entered = Scope.find(Entered.class);
    return entered == null || entered.context == NONE ? null : entered.context;
  }

  /** As {@link #current}, but with {@link #NONE} in place of null. */
  public static RequestContext capture() {
    Entered entered = Scope.find(Entered.class);
    return entered == null ? NONE : entered.context;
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

  private static final class Entered extends Scope {
    final RequestContext context;

    Entered(RequestContext context) {
      this.context = context;
    }
  }
}
