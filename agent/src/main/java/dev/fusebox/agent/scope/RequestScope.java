package dev.fusebox.agent.scope;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The incoming HTTP request that a thread is serving. */
public final class RequestScope extends Scope {
  private final Function<String, @Nullable String> headers;
  private final Runnable onDegraded;
  private final AtomicBoolean degraded;

  /**
   * Describes a request; {@link #open} enters it.
   *
   * @param headers gives a request header's value by name
   * @param onDegraded runs once, on any thread, when the first fallback answers
   */
  public RequestScope(Function<String, @Nullable String> headers, Runnable onDegraded) {
    this(headers, onDegraded, new AtomicBoolean());
  }

  private RequestScope(
      Function<String, @Nullable String> headers, Runnable onDegraded, AtomicBoolean degraded) {
    this.headers = headers;
    this.onDegraded = onDegraded;
    this.degraded = degraded;
  }

  public static @Nullable RequestScope current() {
    return find(RequestScope.class);
  }

  /** The same request, for another thread to open. */
  public RequestScope fork() {
    return new RequestScope(headers, onDegraded, degraded);
  }

  public @Nullable String header(String name) {
    return headers.apply(name);
  }

  /** Notes that a fallback or a stale value went into the answer. */
  public void markDegraded() {
    if (degraded.compareAndSet(false, true)) {
      onDegraded.run();
    }
  }

  public boolean isDegraded() {
    return degraded.get();
  }
}
