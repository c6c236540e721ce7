package dev.fusebox.integrations.edge;

import dev.fusebox.core.request.RequestContext;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * The entry that names a request in Reactor's {@code Context} and in WebFlux's exchange. Caches and
 * connection pools keep those long after the request, so the entry is of JDK types only, and weak.
 * It keeps neither the request alive nor, after a detach, the agent.
 */
public final class RequestReference {
  public static final String KEY = "dev.fusebox.request";

  private RequestReference() {}

  /** The value to put under {@link #KEY}. */
  public static Object to(RequestContext request) {
    return new WeakReference<>(request);
  }

  /** The request that a value names, or {@link RequestContext#NONE} if that request has gone. */
  public static @Nullable RequestContext read(@Nullable Object value) {
    if (value instanceof WeakReference<?> reference) {
      return reference.get() instanceof RequestContext request ? request : RequestContext.NONE;
    }
    return null;
  }
}
